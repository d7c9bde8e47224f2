package io.lading.internal.cluster;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Brings parcels here in order, a bounded amount at a time, however large their shares. */
public final class PacketFetcher implements PacketIterator {
    private final PacketDataset parcels;
    private final long[] bytes;
    private final Deque<byte[]> fetched = new ArrayDeque<>();
    private int nextShare;

    /** @param bytes the content of each share's parcels */
    public PacketFetcher(PacketDataset parcels, long[] bytes) {
        boolean tooLarge = Arrays.stream(bytes).anyMatch(share -> share > 2L * RowPacket.PART_BYTES);
        this.parcels = tooLarge ? SizePartitioner.regroup(parcels, bytes) : parcels;
        this.bytes = tooLarge
                ? LongStream.generate(() -> RowPacket.PART_BYTES)
                        .limit(this.parcels.shares())
                        .toArray()
                : bytes;
    }

    @Override
    public byte @Nullable [] next() {
        while (fetched.isEmpty() && nextShare < bytes.length) {
            int first = nextShare;
            for (long taken = 0; nextShare < bytes.length && taken < RowPacket.PART_BYTES; nextShare++) {
                taken += bytes[nextShare];
            }
            fetched.addAll(parcels.fetch(IntStream.range(first, nextShare)
                    .filter(share -> bytes[share] > 0)
                    .toArray()));
        }
        return fetched.poll();
    }
}
