package io.lading.internal.cluster;

import io.lading.internal.row.Row;
import io.lading.internal.row.RowBlock;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Deals rows out to parts by ranges of their keys, which samples make about equal in size. */
final class KeyRanges implements PacketDataset.Work {
    private static final long serialVersionUID = 1L;
    private static final int HELD_BYTES = 8 << 20;

    /** The least key of each part but the first. */
    private final byte[][] bounds;

    private static final class Sample {
        private final byte[] key;
        private final long rows;

        Sample(byte[] key, long rows) {
            this.key = key;
            this.rows = rows;
        }
    }

    private KeyRanges(byte[][] bounds) {
        this.bounds = bounds;
    }

    /** Whether the rows have no keys, or each a greater one than the row before. */
    static boolean ascend(List<PartitionSummary> shares) {
        byte[] before = {};
        for (PartitionSummary share : shares) {
            if (!share.samples.isEmpty()) {
                if (!share.ascends || Arrays.compareUnsigned(before, share.samples.get(0)) >= 0) {
                    return false;
                }
                before = share.lastKey;
            }
        }
        return true;
    }

    static KeyRanges of(List<PartitionSummary> shares, int writers) {
        List<Sample> samples = new ArrayList<>();
        shares.forEach(share -> share.samples.forEach(key -> samples.add(new Sample(key, share.stride))));
        samples.sort((one, other) -> Arrays.compareUnsigned(one.key, other.key));
        long bytes = shares.stream().mapToLong(share -> share.bytes).sum();
        // Each writer gets as many parts as the others.
        long parts = (bytes / RowPacket.PART_BYTES / writers + 1) * writers;
        double rowsInPart =
                (double) samples.stream().mapToLong(sample -> sample.rows).sum() / parts;
        List<byte[]> bounds = new ArrayList<>();
        long passed = 0;
        for (Sample sample : samples) {
            boolean isNew = bounds.isEmpty() || !Arrays.equals(bounds.get(bounds.size() - 1), sample.key);
            if (isNew && passed >= rowsInPart * (bounds.size() + 1)) {
                bounds.add(sample.key);
            }
            passed += sample.rows;
        }
        return new KeyRanges(bounds.toArray(new byte[0][]));
    }

    PacketDataset regroup(PacketDataset parcels) {
        return parcels.map(this).regroup(bounds.length + 1);
    }

    @Override
    public PacketIterator on(int share, PacketIterator parcels) {
        return new PacketIterator() {
            private final Deque<byte[]> dealt = new ArrayDeque<>();
            private int sequence;

            @Override
            public byte @Nullable [] next() {
                if (dealt.isEmpty()) {
                    int round = sequence++;
                    deal(parcels)
                            .forEach((part, rows) -> dealt.add(RowPacket.send(RowPacket.of(share, rows), part, round)));
                }
                return dealt.poll();
            }
        };
    }

    /** The next rows by part; none at the end. */
    private Map<Integer, RowBlock> deal(PacketIterator parcels) {
        Map<Integer, RowBlock> byPart = new HashMap<>();
        Function<Integer, RowBlock> blank = part -> new RowBlock(HELD_BYTES / (bounds.length + 1));
        for (long held = 0; held < HELD_BYTES; ) {
            byte[] parcel = parcels.next();
            if (parcel == null) {
                break;
            }
            held += parcel.length;
            RowPacket.eachRow(
                    parcel, row -> byPart.computeIfAbsent(partOf(row), blank).add(row));
        }
        return byPart;
    }

    private int partOf(Row row) {
        int low = 0;
        int high = bounds.length;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (row.compareKey(bounds[middle]) < 0) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low;
    }
}
