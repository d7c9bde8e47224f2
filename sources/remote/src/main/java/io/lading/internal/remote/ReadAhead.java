package io.lading.internal.remote;

import io.lading.internal.source.BulkStream;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Future;

/** Reads a file from its start while later ranges arrive. It looks only twice as far ahead as it has come. */
final class ReadAhead extends BulkStream {
    static final int MOST_RANGE_BYTES = 4 << 20;

    private final RemoteEntry file;
    private final Traffic traffic;
    private final long size;
    private final Queue<Future<byte[]>> ahead = new ArrayDeque<>();
    private long requested;
    private long received;
    private byte[] range = new byte[0];
    private int at;
    private boolean closed;

    ReadAhead(RemoteEntry file) {
        this.file = file;
        traffic = file.traffic;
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
            byte[] head = traffic.heads().of(file);
            requested = head.length;
            return head;
        }
        while (requested < Math.min(size, 3 * received) && traffic.rangesAhead().tryAcquire()) {
            long position = requested;
            int length = claimNextRange();
            ahead.add(traffic.requests().start(() -> file.read(position, new byte[length])));
        }
        if (ahead.isEmpty()) {
            return file.read(received, new byte[claimNextRange()]);
        }
        try {
            return Requests.await(ahead.remove());
        } finally {
            traffic.rangesAhead().release();
        }
    }

    private int claimNextRange() {
        int length = (int) Math.min(Math.min(requested, MOST_RANGE_BYTES), size - requested);
        requested += length;
        return length;
    }

    @Override
    public void close() {
        closed = true;
        ahead.forEach(request -> request.cancel(false));
        traffic.rangesAhead().release(ahead.size());
        ahead.clear();
    }
}
