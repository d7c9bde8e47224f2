package io.lading.internal.cluster;

import org.jspecify.annotations.Nullable;

/** Cuts shares into parts by size, keeping their order. */
final class SizePartitioner implements PacketDataset.Work {
    private static final long serialVersionUID = 1L;

    /** Where each share starts, and then where the last ends. */
    private final long[] starts;

    /** @param step each share starts at a multiple of this */
    private SizePartitioner(long[] bytes, int step) {
        starts = new long[bytes.length + 1];
        for (int share = 0; share < bytes.length; share++) {
            starts[share + 1] = starts[share] + (bytes[share] + step - 1) / step * step;
        }
    }

    /** A share for each part. */
    static PacketDataset regroup(PacketDataset parcels, long[] bytes) {
        SizePartitioner portions = new SizePartitioner(bytes, 1);
        return parcels.map(portions).regroup(portions.lastPart() + 1);
    }

    /** No part spans two shares, so parcels stay where they are, unless that would leave a single writer. */
    static PacketDataset forWriting(PacketDataset parcels, long[] bytes) {
        return bytes.length > 1
                ? parcels.map(new SizePartitioner(bytes, RowPacket.PART_BYTES))
                : regroup(parcels, bytes);
    }

    private int lastPart() {
        return (int) (Math.max(0, starts[starts.length - 1] - 1) / RowPacket.PART_BYTES);
    }

    @Override
    public PacketIterator on(int share, PacketIterator parcels) {
        return new PacketIterator() {
            private long offset = starts[share];
            private int sequence;

            @Override
            public byte @Nullable [] next() {
                byte[] parcel = parcels.next();
                if (parcel == null) {
                    return null;
                }
                int part = (int) Math.min(lastPart(), offset / RowPacket.PART_BYTES);
                offset += parcel.length - RowPacket.HEADER_BYTES;
                return RowPacket.send(parcel, part, sequence++);
            }
        };
    }
}
