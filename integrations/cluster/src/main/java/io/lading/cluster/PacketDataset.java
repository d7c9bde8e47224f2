package io.lading.cluster;

import java.io.Serializable;
import java.util.List;
import java.util.stream.IntStream;

/**
 * {@link RowPacket}s that lie across a cluster in numbered partitions, and are computed only when they are asked for,
 * as in Spark's RDD. The cluster may compute a partition any number of times, even at once. If it gives up, the
 * method that asked throws a {@link LadingException}.
 */
public interface PacketDataset {
    /** Runs in a task. What it returns must be closed, however the task ends. */
    interface PartitionFunction extends Serializable {
        /** Turns one partition's packets into others. */
        PacketIterator apply(int partition, PacketIterator packets);
    }

    /** How many partitions there are. */
    int partitions();

    /** What the function makes of each partition. */
    PacketDataset map(PartitionFunction function);

    /** Has the cluster store the packets once they are computed. It computes again any that it loses. */
    PacketDataset persist();

    /** Frees what {@link #persist} stored. */
    void unpersist();

    /**
     * Shuffles the packets into one partition for each {@link RowPacket#part}, sorted by {@link RowPacket#address}.
     */
    PacketDataset repartition(int parts);

    /** Brings the packets of some partitions to the driver, in order. */
    List<byte[]> fetch(int... partitions);

    /** Brings all packets to the driver at once. */
    default List<byte[]> fetchAll() {
        return fetch(IntStream.range(0, partitions()).toArray());
    }

    /**
     * Brings all packets to the driver, a bounded amount at a time.
     *
     * @param bytes the size of each partition's packets, without their headers
     */
    default PacketIterator fetchInOrder(long[] bytes) {
        return new PacketFetcher(this, bytes);
    }

    /**
     * Hands each partition whole and in order to a {@link PartWriter}, of which there are at most {@code writers}.
     *
     * @return each {@link PartWriter#finish} result that is not null
     */
    List<byte[]> write(WriteTask task, int writers);
}
