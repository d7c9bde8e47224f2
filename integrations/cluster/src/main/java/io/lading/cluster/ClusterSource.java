package io.lading.cluster;

import io.lading.spi.TypedField;
import java.io.Serializable;
import java.util.List;

/** Rows that the cluster computes itself, such as a DataFrame. Whoever made it closes what it holds, after the load. */
public interface ClusterSource {
    /** Runs in a task. What it returns must be closed, however the task ends. */
    interface PartitionReader extends Serializable {
        /** Turns one partition's rows into packets. */
        PacketIterator read(int partition, RowCursor rows);
    }

    /** What messages and rejects call the rows. */
    String name();

    /** The fields that every row has. */
    List<TypedField> fields();

    /** Brings all the rows to the driver, for work that no task can do, such as a comparison with the table. */
    RowCursor fetch();

    /**
     * What the reader makes of each partition, in the rows' order. Each partition numbers its rows from 1.
     *
     * @param isReadAgain whether the load will make another pass, which must see the very same rows
     */
    PacketDataset read(PartitionReader reader, boolean isReadAgain);

    /** Computes the rows, drops them, and returns how many there were. */
    long count();
}
