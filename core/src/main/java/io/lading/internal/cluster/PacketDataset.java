package io.lading.internal.cluster;

import java.io.Serializable;
import java.util.List;
import java.util.stream.IntStream;

/**
 * {@link RowPacket}s that lie across a cluster in numbered shares, and are made only when they are asked for. The cluster
 * may work on a share any number of times, even at once. If it gives up, that is a {@link LadingException}.
 */
public interface PacketDataset {
    /** Runs where a share is. What it returns is closed, however the work ends. */
    interface Work extends Serializable {
        PacketIterator on(int share, PacketIterator parcels);
    }

    int shares();

    PacketDataset map(Work work);

    /** Has the cluster keep them once they are made. It makes again what it loses. */
    PacketDataset keep();

    void release();

    /** A share for each {@link RowPacket#part}, in the order of the {@link RowPacket#address}es. */
    PacketDataset regroup(int parts);

    /** Brings those of some shares here, in order. */
    List<byte[]> fetch(int... shares);

    default List<byte[]> fetchAll() {
        return fetch(IntStream.range(0, shares()).toArray());
    }

    /** Hands each share whole to a {@link PartWriter}, of which there are only so many, and returns their troubles. */
    List<PartWriter.Trouble> deliver(WriteTask consignment, int writers);
}
