package io.lading.internal.formats.parquet;

import io.lading.internal.formats.RandomAccessInput;
import java.io.EOFException;
import java.io.InputStream;

/** A file from some position on, read ahead. The streams of all columns share one channel. */
final class ColumnChunkStream extends InputStream {
    private final RandomAccessInput file;
    private final byte[] buffer;
    private long position;
    private int next;
    private int end;

    ColumnChunkStream(RandomAccessInput file, long position, int bufferBytes) {
        this.file = file;
        this.position = position;
        buffer = new byte[bufferBytes];
    }

    @Override
    public int read() throws EOFException {
        if (next == end) {
            fill();
        }
        return buffer[next++] & 0xFF;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws EOFException {
        if (next == end && length > 0) {
            fill();
        }
        int count = Math.min(length, end - next);
        System.arraycopy(buffer, next, into, offset, count);
        next += count;
        return count;
    }

    byte[] readFully(int length) throws EOFException {
        if (length < 0 || length > file.size() - position + (end - next)) {
            throw new EOFException();
        }
        byte[] bytes = new byte[length];
        for (int done = 0; done < length; ) {
            done += read(bytes, done, length - done);
        }
        return bytes;
    }

    /** A footer follows every chunk, so reaching the file's end is always a fault. */
    private void fill() throws EOFException {
        next = 0;
        end = (int) Math.max(1, Math.min(buffer.length, file.size() - position));
        file.readFully(position, buffer, 0, end);
        position += end;
    }
}
