package io.lading.internal.remote;

import io.lading.internal.source.file.ReadOnlyChannel;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;

/** Reads a file in any order. Small reads in a row share ever larger requests, and a large one is split. */
final class RangeChannel extends ReadOnlyChannel {
    private static final int MIN_RANGE_BYTES = 64 << 10;
    private static final int RANGES_AT_ONCE = 4;

    private final RemoteEntry file;
    private long rangeStart;
    private byte[] range = new byte[0];
    private boolean open = true;

    RangeChannel(RemoteEntry file) {
        super(file.size());
        this.file = file;
    }

    @Override
    protected int readAt(long from, ByteBuffer into) throws ClosedChannelException {
        if (!open) {
            throw new ClosedChannelException();
        }

        int wanted = (int) Math.min(into.remaining(), size() - from);
        for (int left = wanted; left > 0; ) {
            long position = from + wanted - left;
            boolean held = position >= rangeStart && position < rangeStart + range.length;
            if (!held && left > ReadAheadStream.MAX_RANGE_BYTES) {
                left -= readInParallel(position, into, left);
                continue;
            }
            if (!held) {
                fetch(position, left);
            }
            int at = (int) (position - rangeStart);
            int count = Math.min(left, range.length - at);
            into.put(range, at, count);

            left -= count;
        }
        return wanted;
    }

    private void fetch(long position, int wanted) {
        if (position < FileStartCache.START_BYTES) {
            range = file.resources.fileStarts().of(file);
            rangeStart = 0;
            return;
        }
        boolean follows = position == rangeStart + range.length;
        int usual = Math.min(follows ? 2 * range.length : 0, ReadAheadStream.MAX_RANGE_BYTES);
        int length = Math.max(wanted, Math.max(usual, MIN_RANGE_BYTES));
        // Near the end, take the bytes before as well: a footer is read after the length that follows it.
        long start = Math.min(position, size() - MIN_RANGE_BYTES);
        range = file.read(start, new byte[(int) Math.min(length, size() - start)]);
        rangeStart = start;
    }

    private int readInParallel(long position, ByteBuffer into, int wanted) {
        List<Future<byte[]>> ranges = new ArrayList<>();
        int total = 0;
        while (total < wanted && ranges.size() < RANGES_AT_ONCE) {
            long start = position + total;
            int length = Math.min(wanted - total, ReadAheadStream.MAX_RANGE_BYTES);
            ranges.add(file.resources.requests().start(() -> file.read(start, new byte[length])));
            total += length;
        }
        for (Future<byte[]> request : ranges) {
            into.put(RequestPool.await(request));
        }
        return total;
    }

    @Override
    public boolean isOpen() {
        return open;
    }

    @Override
    public void close() {
        open = false;
        range = new byte[0];
    }
}
