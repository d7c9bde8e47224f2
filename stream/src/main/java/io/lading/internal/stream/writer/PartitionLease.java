package io.lading.internal.stream.writer;

import io.lading.internal.stream.offset.StreamOffset;
import java.util.List;

/** This writer's hold on one partition. */
final class PartitionLease {
    final String partition;

    /** The rows ahead of the position that earlier runs applied, and that this one has therefore not counted. */
    final List<StreamOffset.Ahead> inherited;

    /** What the ledger holds, or would hold if there were one. */
    volatile StreamOffset stored;

    /** The offset after the last event that was taken in. Only the adding thread uses it. */
    long accepted;

    /** Its events that have not committed are dropped. */
    volatile boolean given;

    volatile boolean fenced;

    /** The same, and the reader must claim it again and go back to the stored position. */
    volatile boolean rewound;

    PartitionLease(StreamOffset stored, List<StreamOffset.Ahead> inherited) {
        partition = stored.partition();
        this.stored = stored;
        this.inherited = inherited;
        accepted = stored.offset();
    }

    boolean isHeld() {
        return !given && !fenced && !rewound;
    }
}
