package io.lading.connect;

import io.lading.connect.DeliveryCheck.Gap;
import io.lading.connect.ResumeCheck.Resume;
import io.lading.stream.ResumeOffset;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.OptionalLong;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One partition that the task owns: where its consumer must stand, and which of its records count. */
final class PartitionState {
    private static final Logger LOG = LoggerFactory.getLogger(PartitionState.class);

    private enum Phase {
        /** Its stored offset is being fetched. */
        CLAIMING,
        /** The next record should be the last one that was applied, which shows that the topic is the same. */
        CHECKING,
        /** That record is gone, and no broker can be asked why, so the consumer must go to the partition's start. */
        REWINDING,
        /** The next record is the first that the partition has. */
        FINDING_START,
        /** The consumer must go back to {@link #nextOffset} first. */
        SEEKING,
        RUNNING,
        FENCED
    }

    /** Records that came in one poll, and have not all committed. */
    private static final class PolledBatch {
        final long timestamp;
        long endOffset;
        int records;

        PolledBatch(long timestamp) {
            this.timestamp = timestamp;
        }
    }

    final TopicPartition partition;

    /** What the ledger and messages call it. */
    final String name;

    private volatile boolean owned = true;

    private final Deque<PolledBatch> uncommitted = new ArrayDeque<>();
    private volatile @Nullable Resume claimResult;
    private volatile OffsetMark identity = OffsetMark.NONE;
    private Phase phase = Phase.CLAIMING;
    private boolean batchIsOpen;
    private String lastTimestamp = "";
    private long startOffset = KafkaMetadata.NO_OFFSET;
    private @Nullable Gap gap;
    private long fencedNanos;

    /** Where the consumer began, which is where to go back to while the database has no offset. */
    private long firstOffset = -1;

    /** If so, {@link #firstOffset} is not where the connector began. */
    private boolean beganAtStoredOffset;

    private long nextOffset;
    private boolean tookRecords;
    private long pendingRecords;

    PartitionState(TopicPartition partition) {
        this.partition = partition;
        name = nameOf(partition);
    }

    static String nameOf(TopicPartition partition) {
        return partition.topic() + "-" + partition.partition();
    }

    /** False once the worker has revoked it. Any thread may ask. */
    boolean isOwned() {
        return owned;
    }

    void revoke() {
        owned = false;
    }

    void claiming() {
        claimResult = null;
        phase = Phase.CLAIMING;
        tookRecords = false;
        gap = null;
        uncommitted.clear();
        pendingRecords = 0;
    }

    /** The call queue's thread calls it. */
    void claimed(Resume resume) {
        claimResult = resume;
    }

    OffsetMark identity() {
        return identity;
    }

    void fenced() {
        phase = Phase.FENCED;
        fencedNanos = System.nanoTime();
    }

    /** Whether a record has come since the task was given the partition. */
    boolean hasBegun() {
        return firstOffset >= 0;
    }

    boolean isHeld() {
        return phase != Phase.CLAIMING && phase != Phase.FENCED;
    }

    /** Zero unless it is fenced. */
    long nanosFenced() {
        return phase == Phase.FENCED ? System.nanoTime() - fencedNanos : 0;
    }

    /**
     * Ends the records of one poll.
     *
     * @param checks whether the consumer may be sent to an offset that the topic no longer has
     * @return where the consumer must go before the next
     */
    OptionalLong endPoll(boolean checks) {
        batchIsOpen = false;
        Resume given = claimResult;
        if (phase == Phase.REWINDING) {
            phase = Phase.FINDING_START;
            return OptionalLong.of(0);
        }
        if (phase == Phase.SEEKING) {
            phase = Phase.RUNNING;
            return OptionalLong.of(Math.max(nextOffset, startOffset));
        }
        if (phase != Phase.CLAIMING || given == null) {
            return OptionalLong.empty();
        }
        ResumeOffset stored = given.stored();
        identity = given.identity();
        startOffset = given.startOffset();
        phase = Phase.RUNNING;
        beganAtStoredOffset |= firstOffset < 0 && stored != null;
        if (stored == null && beganAtStoredOffset) {
            throw SinkMessages.offsetLost(name);
        }
        if (stored == null) {
            nextOffset = firstOffset;
            return firstOffset < 0 ? OptionalLong.empty() : OptionalLong.of(firstOffset);
        }
        LOG.info("Partition {} resumes at offset {}, which the database has stored.", name, stored.offset());
        nextOffset = stored.offset();
        lastTimestamp = OffsetMark.parse(stored.mark()).timestamp();
        if (checks && nextOffset > startOffset && !lastTimestamp.isEmpty()) {
            phase = Phase.CHECKING;
            return OptionalLong.of(nextOffset - 1);
        }
        return OptionalLong.of(Math.max(nextOffset, startOffset));
    }

    /** Whether the record is to be applied. One that is not is in already, or comes again after a seek. */
    boolean accept(RecordPosition position) {
        long offset = position.line();
        firstOffset = firstOffset < 0 ? offset : firstOffset;
        if (phase == Phase.FINDING_START) {
            startOffset = offset;
            phase = Phase.SEEKING;
        } else if (phase == Phase.CHECKING) {
            if (offset == nextOffset - 1 && Long.toString(position.timestamp()).equals(lastTimestamp)) {
                phase = Phase.RUNNING;
                return false;
            }
            // The consumer, not finding the record before, may also have jumped to the partition's end.
            phase = offset <= nextOffset ? Phase.RUNNING : startOffset < 0 ? Phase.REWINDING : Phase.SEEKING;
        }
        if (phase != Phase.RUNNING) {
            return false;
        }
        if (offset < nextOffset) {
            throw SinkMessages.anotherTopic(name);
        }
        count(position);
        return true;
    }

    private void count(RecordPosition position) {
        // The records of one call are from one fetch, so the consumer can only have jumped before the first.
        if (!batchIsOpen && nextOffset >= 0 && position.line() > nextOffset) {
            gap = new Gap(this, nextOffset, position.line(), startOffset);
        }
        nextOffset = position.nextOffset();
        tookRecords = true;
        if (!batchIsOpen) {
            uncommitted.add(
                    new PolledBatch(position.timestamp() < 0 ? System.currentTimeMillis() : position.timestamp()));
            batchIsOpen = true;
        }
        PolledBatch batch = uncommitted.getLast();
        batch.endOffset = nextOffset;
        batch.records++;
        pendingRecords++;
    }

    /** Follows a consumer that has moved on in this call without a record. Returns the position to store, if it has. */
    @Nullable
    GapPosition followConsumer(KafkaMetadata kafka) {
        if (batchIsOpen || nextOffset < 0 || (phase != Phase.RUNNING && phase != Phase.CHECKING)) {
            return null;
        }
        long consumed = kafka.consumerPosition(partition);
        if (consumed <= nextOffset) {
            return null;
        }
        gap = new Gap(this, nextOffset, consumed, startOffset);
        nextOffset = consumed;
        phase = Phase.RUNNING;
        return new GapPosition(name, consumed, identity.text());
    }

    /** The offsets that this call has skipped, if any. */
    @Nullable
    Gap takeGap() {
        Gap taken = gap;
        gap = null;
        return taken;
    }

    void committed(long offset) {
        while (!uncommitted.isEmpty() && uncommitted.getFirst().endOffset <= offset) {
            pendingRecords -= uncommitted.removeFirst().records;
        }
    }

    /** Whether records came since the claim, and the database has them all. */
    boolean isCaughtUp(long committedOffset) {
        return phase == Phase.RUNNING && tookRecords && committedOffset >= nextOffset;
    }

    long pendingRecords() {
        return pendingRecords;
    }

    long lagMillis(long nowMillis) {
        return uncommitted.isEmpty() ? 0 : Math.max(0, nowMillis - uncommitted.getFirst().timestamp);
    }
}
