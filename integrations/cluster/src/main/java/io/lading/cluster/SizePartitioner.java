package io.lading.cluster;

import org.jspecify.annotations.Nullable;

/** Assigns packets to parts by size, keeping their order. */
final class SizePartitioner implements PacketDataset.PartitionFunction {
    private static final long serialVersionUID = 1L;

    /** Where each partition starts, and then where the last ends. */
    private final long[] starts;

    /** @param step each partition starts at a multiple of this */
    private SizePartitioner(long[] bytes, int step) {
        starts = new long[bytes.length + 1];
        for (int partition = 0; partition < bytes.length; partition++) {
            starts[partition + 1] = starts[partition] + (bytes[partition] + step - 1) / step * step;
        }
    }

    /** Makes a partition of each part. */
    static PacketDataset repartition(PacketDataset packets, long[] bytes) {
        SizePartitioner partitioner = new SizePartitioner(bytes, 1);
        return packets.map(partitioner).repartition(partitioner.lastPart() + 1);
    }

    /** No part spans two partitions, so packets stay where they are, unless that would leave a single writer. */
    static PacketDataset forWriting(PacketDataset packets, long[] bytes) {
        return bytes.length > 1
                ? packets.map(new SizePartitioner(bytes, RowPacket.PART_BYTES))
                : repartition(packets, bytes);
    }

    private int lastPart() {
        return (int) (Math.max(0, starts[starts.length - 1] - 1) / RowPacket.PART_BYTES);
    }

    @Override
    public PacketIterator apply(int partition, PacketIterator packets) {
        return new PacketIterator() {
            private long offset = starts[partition];
            private int sequence;

            @Override
            public byte @Nullable [] next() {
                byte[] packet = packets.next();
                if (packet == null) {
                    return null;
                }
                int part = (int) Math.min(lastPart(), offset / RowPacket.PART_BYTES);
                offset += packet.length - RowPacket.HEADER_BYTES;
                return RowPacket.addressTo(packet, part, sequence++);
            }
        };
    }
}
