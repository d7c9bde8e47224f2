package io.lading.internal.row.sort;

import io.lading.internal.row.Row;
import io.lading.internal.row.RowStream;
import io.lading.internal.scratch.ScratchFolder;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.concurrent.atomic.AtomicLong;

/** Sorted runs of rows, side by side in one temporary file. Several threads may write runs at once. */
final class RunFile implements AutoCloseable {
    private static final int WRITE_BYTES = 256 << 10;

    /** Where a run lies in the file. */
    record SortedRun(long start, long end) {}

    private final ScratchFolder scratch;
    private final FileChannel channel;
    private final AtomicLong length = new AtomicLong();

    RunFile(ScratchFolder scratch) {
        this.scratch = scratch;
        channel = scratch.openFile();
    }

    /** Writes a stream whose rows take {@code bytes} in all. */
    SortedRun write(RowStream rows, long bytes) {
        long start = length.getAndAdd(bytes);
        long position = start;
        byte[] buffer = new byte[WRITE_BYTES];
        int filled = 0;
        for (Row row = rows.next(); row != null; row = rows.next()) {
            int from = row.start();
            int end = row.end();
            while (from < end) {
                int count = Math.min(end - from, WRITE_BYTES - filled);
                System.arraycopy(row.bytes(), from, buffer, filled, count);
                from += count;
                filled += count;
                if (filled == WRITE_BYTES) {
                    write(buffer, filled, position);
                    position += filled;
                    filled = 0;
                }
            }
        }
        write(buffer, filled, position);
        return new SortedRun(start, start + bytes);
    }

    private void write(byte[] bytes, int count, long position) {
        ByteBuffer rest = ByteBuffer.wrap(bytes, 0, count);
        try {
            while (rest.hasRemaining()) {
                channel.write(rest, position + rest.position());
            }
        } catch (IOException e) {
            throw scratch.failure(e);
        }
    }

    void read(long position, byte[] into, int count) {
        try {
            int done = 0;
            while (done < count) {
                // The channel copies through native memory of the size asked for.
                int more =
                        channel.read(ByteBuffer.wrap(into, done, Math.min(count - done, WRITE_BYTES)), position + done);
                if (more < 0) {
                    throw new EOFException();
                }
                done += more;
            }
        } catch (IOException e) {
            throw scratch.failure(e);
        }
    }

    void truncate(long bytes) {
        try {
            channel.truncate(bytes);
        } catch (IOException e) {
            throw scratch.failure(e);
        }
    }

    @Override
    public void close() {
        try {
            channel.close();
        } catch (IOException e) {
            // Nothing in it is needed any more.
        }
    }
}
