package io.lading.cluster;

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

/** Assigns rows to parts by ranges of their keys. Sampled keys make the parts about equal in size. */
final class KeyRanges implements PacketDataset.PartitionFunction {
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
    static boolean ascend(List<PartitionSummary> partitions) {
        byte[] before = {};
        for (PartitionSummary partition : partitions) {
            if (!partition.samples.isEmpty()) {
                if (!partition.ascends || Arrays.compareUnsigned(before, partition.samples.get(0)) >= 0) {
                    return false;
                }
                before = partition.lastKey;
            }
        }
        return true;
    }

    static KeyRanges of(List<PartitionSummary> partitions, int writers) {
        List<Sample> samples = new ArrayList<>();
        partitions.forEach(
                partition -> partition.samples.forEach(key -> samples.add(new Sample(key, partition.stride))));
        samples.sort((one, other) -> Arrays.compareUnsigned(one.key, other.key));
        long bytes = partitions.stream().mapToLong(partition -> partition.bytes).sum();
        // Each writer gets as many parts as the others.
        long parts = (bytes / RowPacket.PART_BYTES / writers + 1) * writers;
        double rowsInPart =
                (double) samples.stream().mapToLong(sample -> sample.rows).sum() / parts;
        List<byte[]> bounds = new ArrayList<>();
        long rowsBefore = 0;
        for (Sample sample : samples) {
            boolean isNew = bounds.isEmpty() || !Arrays.equals(bounds.get(bounds.size() - 1), sample.key);
            if (isNew && rowsBefore >= rowsInPart * (bounds.size() + 1)) {
                bounds.add(sample.key);
            }
            rowsBefore += sample.rows;
        }
        return new KeyRanges(bounds.toArray(new byte[0][]));
    }

    PacketDataset repartition(PacketDataset packets) {
        return packets.map(this).repartition(bounds.length + 1);
    }

    @Override
    public PacketIterator apply(int partition, PacketIterator packets) {
        return new PacketIterator() {
            private final Deque<byte[]> ready = new ArrayDeque<>();
            private int sequence;

            @Override
            public byte @Nullable [] next() {
                if (ready.isEmpty()) {
                    int current = sequence++;
                    assignNextRows(packets)
                            .forEach((part, rows) ->
                                    ready.add(RowPacket.addressTo(RowPacket.of(partition, rows), part, current)));
                }
                return ready.poll();
            }
        };
    }

    /** The next rows by part; none at the end. */
    private Map<Integer, RowBlock> assignNextRows(PacketIterator packets) {
        Map<Integer, RowBlock> byPart = new HashMap<>();
        Function<Integer, RowBlock> newBlock = part -> new RowBlock(HELD_BYTES / (bounds.length + 1));
        for (long held = 0; held < HELD_BYTES; ) {
            byte[] packet = packets.next();
            if (packet == null) {
                break;
            }
            held += packet.length;
            RowPacket.eachRow(
                    packet, row -> byPart.computeIfAbsent(partOf(row), newBlock).add(row));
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
