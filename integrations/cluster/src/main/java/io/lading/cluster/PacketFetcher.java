package io.lading.cluster;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Brings packets to the driver in order, a bounded amount at a time, however large their partitions are. */
final class PacketFetcher implements PacketIterator {
    private final PacketDataset packets;
    private final long[] bytes;
    private final Deque<byte[]> fetched = new ArrayDeque<>();
    private int nextPartition;

    /** @param bytes the size of each partition's packets, without their headers */
    PacketFetcher(PacketDataset packets, long[] bytes) {
        boolean tooLarge = Arrays.stream(bytes).anyMatch(partition -> partition > 2L * RowPacket.PART_BYTES);
        this.packets = tooLarge ? SizePartitioner.repartition(packets, bytes) : packets;
        this.bytes = tooLarge
                ? LongStream.generate(() -> RowPacket.PART_BYTES)
                        .limit(this.packets.partitions())
                        .toArray()
                : bytes;
    }

    @Override
    public byte @Nullable [] next() {
        while (fetched.isEmpty() && nextPartition < bytes.length) {
            int first = nextPartition;
            for (long taken = 0; nextPartition < bytes.length && taken < RowPacket.PART_BYTES; nextPartition++) {
                taken += bytes[nextPartition];
            }
            fetched.addAll(packets.fetch(IntStream.range(first, nextPartition)
                    .filter(partition -> bytes[partition] > 0)
                    .toArray()));
        }
        return fetched.poll();
    }
}
