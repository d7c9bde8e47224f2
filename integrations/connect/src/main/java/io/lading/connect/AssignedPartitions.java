package io.lading.connect;

import io.lading.stream.ChangeStreamWriter;
import io.lading.stream.ResumeOffset;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.sink.SinkTaskContext;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the consumer's partitions and the writer's claims in step. Only the task's thread uses it. */
final class AssignedPartitions {
    private static final Logger LOG = LoggerFactory.getLogger(AssignedPartitions.class);

    /** Several of the consumer's heartbeats, by which a task that was replaced has learnt of it. */
    private static final Duration RECLAIM_DELAY = Duration.ofSeconds(10);

    private final SinkTaskContext context;
    private final WriterCallQueue calls;
    private final ResumeCheck resumeCheck;
    private final boolean checksTopics;
    private final Map<TopicPartition, PartitionState> states = new HashMap<>();
    private final Set<TopicPartition> paused = new HashSet<>();

    AssignedPartitions(SinkTaskContext context, WriterCallQueue calls, ResumeCheck resumeCheck, boolean checksTopics) {
        this.context = context;
        this.calls = calls;
        this.resumeCheck = resumeCheck;
        this.checksTopics = checksTopics;
    }

    /** A partition that is already assigned is left as it is. */
    void open(Collection<TopicPartition> partitions) {
        for (TopicPartition partition : partitions) {
            if (!states.containsKey(partition)) {
                PartitionState state = new PartitionState(partition);
                states.put(partition, state);
                // The worker may remember a pause from an earlier assignment, so its state is made known.
                pause(state, true);
                claim(state);
            }
        }
    }

    private void claim(PartitionState state) {
        state.claiming();
        boolean knowsItsStart = state.hasBegun();
        calls.submit(writer -> {
            if (state.isOwned()) {
                ResumeCheck.Resume resume = resumeCheck.claim(writer, state.partition);
                if (!knowsItsStart) {
                    resumeCheck.requireNoLostOffset(writer, state.partition, resume);
                }
                state.claimed(resume);
            }
        });
    }

    /** Another task may own them by now, so nothing more of theirs is written. */
    void close(Collection<TopicPartition> partitions) {
        ChangeStreamWriter writer = calls.writer();
        for (TopicPartition partition : partitions) {
            PartitionState state = states.remove(partition);
            if (state != null) {
                state.revoke();
                paused.remove(partition);
                if (writer != null) {
                    writer.release(state.name);
                }
            }
        }
    }

    List<PartitionState> states() {
        return List.copyOf(states.values());
    }

    PartitionState state(TopicPartition partition) {
        PartitionState state = states.get(partition);
        if (state == null) {
            throw new ConnectException("A record of " + partition + " came, which is not among the task's partitions."
                    + " If a transform renames topics, use Kafka 3.6 or later.");
        }
        return state;
    }

    /**
     * Tells the consumer where to go and what to hold back. The records of the call under way are over.
     *
     * @param full whether no partition may deliver for now
     * @return whether every partition is held
     */
    boolean updateConsumer(boolean full) {
        ChangeStreamWriter writer = calls.writer();
        boolean allHeld = true;
        states.values()
                .forEach(state ->
                        state.endPoll(checksTopics).ifPresent(offset -> context.offset(state.partition, offset)));
        // Read after the claims' results, so that these sets are about those claims and not about earlier ones.
        Set<String> fenced = writer == null ? Set.of() : writer.fenced();
        Set<String> rewound = writer == null ? Set.of() : writer.rewound();
        Map<String, ResumeOffset> committed = committed();
        for (PartitionState state : states.values()) {
            if (state.isHeld() && fenced.contains(state.name)) {
                LOG.warn("Another task has taken partition {} over, so this one writes nothing of it.", state.name);
                state.fenced();
            } else if (state.isHeld() && rewound.contains(state.name)) {
                LOG.warn("Partition {} goes back to the offset that the database has stored.", state.name);
                claim(state);
            } else if (state.nanosFenced() > RECLAIM_DELAY.toNanos()) {
                LOG.warn(
                        "Partition {} is still this task's, which claims it again. If this keeps happening, two connectors"
                                + " share one name and one database: give one of them another lading.name.",
                        state.name);
                claim(state);
            }
            ResumeOffset stored = committed.get(state.name);
            if (stored != null) {
                state.committed(stored.offset());
            }
            pause(state, full || !state.isHeld());
            allHeld &= state.isHeld();
        }
        return allHeld;
    }

    private void pause(PartitionState state, boolean wanted) {
        if (wanted && paused.add(state.partition)) {
            context.pause(state.partition);
        } else if (!wanted && paused.remove(state.partition)) {
            context.resume(state.partition);
        }
    }

    Map<String, ResumeOffset> committed() {
        ChangeStreamWriter writer = calls.writer();
        return writer == null ? Map.of() : writer.committed();
    }

    /** What the database has. Once that is all that came, the records that transforms dropped since are committed too. */
    Map<TopicPartition, OffsetAndMetadata> committable(Map<TopicPartition, OffsetAndMetadata> consumed) {
        Map<String, ResumeOffset> committed = committed();
        ChangeStreamWriter writer = calls.writer();
        String metadata = writer == null ? "" : resumeCheck.offsetMetadata(writer);
        Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
        consumed.forEach((partition, current) -> {
            PartitionState state = states.get(partition);
            ResumeOffset stored = state == null ? null : committed.get(state.name);
            if (state == null || stored == null || !state.isHeld()) {
                return;
            }
            if (state.isCaughtUp(stored.offset())) {
                offsets.put(partition, new OffsetAndMetadata(current.offset(), current.leaderEpoch(), metadata));
            } else if (stored.offset() <= current.offset()) {
                offsets.put(partition, new OffsetAndMetadata(stored.offset(), metadata));
            }
        });
        return offsets;
    }

    long pendingRecords() {
        return states.values().stream()
                .mapToLong(PartitionState::pendingRecords)
                .sum();
    }

    long lagMillis() {
        long now = System.currentTimeMillis();
        return states.values().stream()
                .mapToLong(state -> state.lagMillis(now))
                .max()
                .orElse(0);
    }
}
