package io.lading.internal.remote;

import io.lading.internal.source.file.BulkStream;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Future;

/** Reads a file from its start while later ranges arrive. It looks only twice as far ahead as it has come. */
final class ReadAheadStream extends BulkStream {
    static final int MAX_RANGE_BYTES = 4 << 20;

    private final RemoteEntry file;
    private final RemoteResources resources;
    private final long size;
    private final Queue<Future<byte[]>> ahead = new ArrayDeque<>();
    private long requested;
    private long received;
    private byte[] range = new byte[0];
    private int at;
    private boolean closed;

    ReadAheadStream(RemoteEntry file) {
        this.file = file;
        resources = file.resources;
        size = file.size();
    }

    @Override
    protected int readSome(byte[] into, int offset, int length) throws IOException {

        if (!hasMore()) {
            return -1;
        }
        int count = Math.min(length, range.length - at);
        System.arraycopy(range, at, into, offset, count);
        at += count;
        return count;
    }

    private boolean hasMore() throws IOException {
        if (closed) {
            throw new IOException("the stream is closed");
        }
        if (at == range.length && (received < size || size == 0)) {
            try {
                range = nextRange();
            } catch (RuntimeException e) {
                // Reading on would leave a gap.
                close();
                throw e;
            }
            at = 0;
            received += range.length;
        }
        return at < range.length;
    }

    private byte[] nextRange() {
        if (received == 0) {
            byte[] firstBytes = resources.fileStarts().of(file);
            requested = firstBytes.length;
            return firstBytes;
        }
        while (requested < Math.min(size, 3 * received)
                && resources.rangesAhead().tryAcquire()) {
            long position = requested;
            int length = claimNextRange();
            ahead.add(resources.requests().start(() -> file.read(position, new byte[length])));
        }
        if (ahead.isEmpty()) {
            return file.read(received, new byte[claimNextRange()]);
        }
        try {
            return RequestPool.await(ahead.remove());
        } finally {
            resources.rangesAhead().release();
        }
    }

    private int claimNextRange() {
        int length = (int) Math.min(Math.min(requested, MAX_RANGE_BYTES), size - requested);
        requested += length;
        return length;
    }

    @Override
    public void close() {
        closed = true;
        ahead.forEach(request -> request.cancel(false));
        resources.rangesAhead().release(ahead.size());
        ahead.clear();
    }
}
