package io.lading.connect;

import io.lading.connect.DeliveryCheck.Gap;
import io.lading.connect.ResumeCheck.Resume;
import io.lading.stream.StreamPosition;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.OptionalLong;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One partition that the task owns: where its consumer must stand, and which of its records count. */
final class Track {
    private static final Logger LOG = LoggerFactory.getLogger(Track.class);

    private enum State {
        /** Its position is being fetched. */
        CLAIMING,
        /** The next record should be the last one that was applied, which shows that the topic is the same. */
        CHECKING,
        /** That record is gone, and no broker can be asked why, so the consumer must go to the partition's start. */
        REWINDING,
        /** The next record is the first that the partition has. */
        FINDING_START,
        /** The consumer must go back to {@link #next} first. */
        SEEKING,
        RUNNING,
        FENCED
    }

    /** Records that came in one call, and have not all committed. */
    private static final class Parcel {
        final long timestamp;
        long endOffset;
        int records;

        Parcel(long timestamp) {
            this.timestamp = timestamp;
        }
    }

    final TopicPartition partition;

    /** What the ledger and messages call it. */
    final String name;

    volatile boolean owned = true;
    boolean paused;

    private final Deque<Parcel> uncommitted = new ArrayDeque<>();
    private volatile @Nullable Resume answer;
    private volatile OffsetMark identity = OffsetMark.NONE;
    private State state = State.CLAIMING;
    private boolean parcelIsOpen;
    private String lastTimestamp = "";
    private long startOffset = KafkaMetadata.NO_OFFSET;
    private @Nullable Gap gap;
    private long fencedNanos;

    /** Where the consumer began, which is where to go back to while the database has no position. */
    private long first = -1;

    /** If so, {@link #first} is not where the connector began. */
    private boolean beganAtStoredOffset;

    private long next;
    private boolean tookRecords;
    private long pendingRecords;

    Track(TopicPartition partition) {
        this.partition = partition;
        name = nameOf(partition);
    }

    static String nameOf(TopicPartition partition) {
        return partition.topic() + "-" + partition.partition();
    }

    void claiming() {
        answer = null;
        state = State.CLAIMING;
        tookRecords = false;
        gap = null;
        uncommitted.clear();
        pendingRecords = 0;
    }

    /** The feeder's thread calls it. */
    void claimed(Resume resume) {
        answer = resume;
    }

    OffsetMark identity() {
        return identity;
    }

    void fenced() {
        state = State.FENCED;
        fencedNanos = System.nanoTime();
    }

    /** Whether a record has come since the task was given the partition. */
    boolean hasBegun() {
        return first >= 0;
    }

    boolean isHeld() {
        return state != State.CLAIMING && state != State.FENCED;
    }

    /** Zero unless it is fenced. */
    long nanosFenced() {
        return state == State.FENCED ? System.nanoTime() - fencedNanos : 0;
    }

    /**
     * Ends a call's records.
     *
     * @param checks whether the consumer may be sent to an offset that the topic no longer has
     * @return where the consumer must go before the next
     */
    OptionalLong settle(boolean checks) {
        parcelIsOpen = false;
        Resume given = answer;
        if (state == State.REWINDING) {
            state = State.FINDING_START;
            return OptionalLong.of(0);
        }
        if (state == State.SEEKING) {
            state = State.RUNNING;
            return OptionalLong.of(Math.max(next, startOffset));
        }
        if (state != State.CLAIMING || given == null) {
            return OptionalLong.empty();
        }
        StreamPosition stored = given.stored();
        identity = given.identity();
        startOffset = given.startOffset();
        state = State.RUNNING;
        beganAtStoredOffset |= first < 0 && stored != null;
        if (stored == null && beganAtStoredOffset) {
            throw Messages.offsetLost(name);
        }
        if (stored == null) {
            next = first;
            return first < 0 ? OptionalLong.empty() : OptionalLong.of(first);
        }
        LOG.info("Partition {} goes on at offset {}, which the database has stored.", name, stored.offset());
        next = stored.offset();
        lastTimestamp = OffsetMark.parse(stored.mark()).timestamp();
        if (checks && next > startOffset && !lastTimestamp.isEmpty()) {
            state = State.CHECKING;
            return OptionalLong.of(next - 1);
        }
        return OptionalLong.of(Math.max(next, startOffset));
    }

    /** Whether the record is to be applied. One that is not is in already, or comes again after a seek. */
    boolean admits(KafkaOrigin origin) {
        long offset = origin.line();
        first = first < 0 ? offset : first;
        if (state == State.FINDING_START) {
            startOffset = offset;
            state = State.SEEKING;
        } else if (state == State.CHECKING) {
            if (offset == next - 1 && Long.toString(origin.timestamp()).equals(lastTimestamp)) {
                state = State.RUNNING;
                return false;
            }
            // The consumer, not finding the record before, may also have leapt to the partition's end.
            state = offset <= next ? State.RUNNING : startOffset < 0 ? State.REWINDING : State.SEEKING;
        }
        if (state != State.RUNNING) {
            return false;
        }
        if (offset < next) {
            throw Messages.anotherTopic(name);
        }
        take(origin);
        return true;
    }

    private void take(KafkaOrigin origin) {
        // The records of one call are from one fetch, so the consumer can only have leapt before the first.
        if (!parcelIsOpen && next >= 0 && origin.line() > next) {
            gap = new Gap(this, next, origin.line(), startOffset);
        }
        next = origin.nextOffset();
        tookRecords = true;
        if (!parcelIsOpen) {
            uncommitted.add(new Parcel(origin.timestamp() < 0 ? System.currentTimeMillis() : origin.timestamp()));
            parcelIsOpen = true;
        }
        Parcel parcel = uncommitted.getLast();
        parcel.endOffset = next;
        parcel.records++;
        pendingRecords++;
    }

    /** Follows a consumer that has moved on in this call without a record. Returns the position to store, if it has. */
    @Nullable
    GapOrigin followConsumer(KafkaMetadata kafka) {
        if (parcelIsOpen || next < 0 || (state != State.RUNNING && state != State.CHECKING)) {
            return null;
        }
        long position = kafka.consumerPosition(partition);
        if (position <= next) {
            return null;
        }
        gap = new Gap(this, next, position, startOffset);
        next = position;
        state = State.RUNNING;
        return new GapOrigin(name, position, identity.text());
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
        return state == State.RUNNING && tookRecords && committedOffset >= next;
    }

    long pendingRecords() {
        return pendingRecords;
    }

    long lagMillis(long nowMillis) {
        return uncommitted.isEmpty() ? 0 : Math.max(0, nowMillis - uncommitted.getFirst().timestamp);
    }
}
