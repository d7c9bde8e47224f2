package io.lading.internal.formats;

import io.lading.internal.source.file.ReadFailure;
import io.lading.internal.source.file.ReadOnlyChannel;
import io.lading.spi.InputFile;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;

/** A file's bytes in any order. A failure to fetch them is an outage, which no library can take for damage. */
public final class RandomAccessInput extends ReadOnlyChannel {
    /** The JDK copies each read through native memory of the same size, and keeps that. */
    private static final int MAX_READ_BYTES = 1 << 20;

    private final InputFile file;
    private final SeekableByteChannel channel;

    public RandomAccessInput(InputFile file) {
        super(file.size());
        this.file = file;
        channel = file.openChannel();
    }

    public void readFully(long from, byte[] into, int offset, int length) throws EOFException {
        if (from < 0 || from > size() - length) {
            throw new EOFException();
        }

        for (int done = 0; done < length; ) {
            int count =
                    readAt(from + done, ByteBuffer.wrap(into, offset + done, Math.min(length - done, MAX_READ_BYTES)));
            if (count < 0) {
                throw new EOFException();
            }
            done += count;
        }
    }

    @Override
    protected int readAt(long from, ByteBuffer into) {
        try {
            return channel.position(from).read(into);
        } catch (IOException e) {
            throw ReadFailure.of(file.name(), e);
        }
    }

    @Override
    public boolean isOpen() {
        return channel.isOpen();
    }

    @Override
    public void close() {
        try {
            channel.close();
        } catch (IOException e) {
            throw ReadFailure.of(file.name(), e);
        }
    }
}
