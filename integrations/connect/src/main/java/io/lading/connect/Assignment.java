package io.lading.connect;

import io.lading.internal.stream.writer.StreamWriter;
import io.lading.stream.StreamPosition;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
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
final class Assignment {
    private static final Logger LOG = LoggerFactory.getLogger(Assignment.class);

    /** Several of the consumer's heartbeats, by which a task that was replaced has learnt of it. */
    private static final Duration DOUBT = Duration.ofSeconds(10);

    private final SinkTaskContext context;
    private final Feeder feeder;
    private final ResumeCheck resumeCheck;
    private final boolean checksTopics;
    private final Map<TopicPartition, Track> tracks = new HashMap<>();

    Assignment(SinkTaskContext context, Feeder feeder, ResumeCheck resumeCheck, boolean checksTopics) {
        this.context = context;
        this.feeder = feeder;
        this.resumeCheck = resumeCheck;
        this.checksTopics = checksTopics;
    }

    /** A partition that is held already goes on as it was. */
    void open(Collection<TopicPartition> partitions) {
        for (TopicPartition partition : partitions) {
            if (!tracks.containsKey(partition)) {
                Track track = new Track(partition);
                tracks.put(partition, track);
                // The worker may remember a pause from an earlier assignment, so its state is made known.
                context.pause(partition);
                track.paused = true;
                claim(track);
            }
        }
    }

    private void claim(Track track) {
        track.claiming();
        boolean knowsItsStart = track.hasBegun();
        feeder.submit(writer -> {
            if (track.owned) {
                ResumeCheck.Resume resume = resumeCheck.claim(writer, track.partition);
                if (!knowsItsStart) {
                    resumeCheck.requireNoLostOffset(writer, track.partition, resume);
                }
                track.claimed(resume);
            }
        });
    }

    /** Another task may own them by now, so nothing more of theirs is written. */
    void close(Collection<TopicPartition> partitions) {
        StreamWriter writer = feeder.writer();
        for (TopicPartition partition : partitions) {
            Track track = tracks.remove(partition);
            if (track != null) {
                track.owned = false;
                if (writer != null) {
                    writer.release(List.of(track.name));
                }
            }
        }
    }

    List<Track> tracks() {
        return List.copyOf(tracks.values());
    }

    Track track(TopicPartition partition) {
        Track track = tracks.get(partition);
        if (track == null) {
            throw new ConnectException("A record of " + partition + " came, which is not among the task's partitions."
                    + " If a transform renames topics, use Kafka 3.6 or later.");
        }
        return track;
    }

    /**
     * Tells the consumer where to go and what to hold back. The records of the call under way are over.
     *
     * @param full whether no partition may deliver for now
     * @return whether every partition is held
     */
    boolean steer(boolean full) {
        StreamWriter writer = feeder.writer();
        boolean allHeld = true;
        tracks.values()
                .forEach(track ->
                        track.settle(checksTopics).ifPresent(offset -> context.offset(track.partition, offset)));
        // Read after the answers, so that it speaks of their claims and not of earlier ones.
        Set<String> fenced = writer == null ? Set.of() : writer.fenced();
        Set<String> rewound = writer == null ? Set.of() : writer.rewound();
        Map<String, StreamPosition> committed = committed();
        for (Track track : tracks.values()) {
            if (track.isHeld() && fenced.contains(track.name)) {
                LOG.warn("Another task has taken partition {} over, so this one writes nothing of it.", track.name);
                track.fenced();
            } else if (track.isHeld() && rewound.contains(track.name)) {
                LOG.warn("Partition {} goes back to the offset that the database has stored.", track.name);
                claim(track);
            } else if (track.nanosFenced() > DOUBT.toNanos()) {
                LOG.warn(
                        "Partition {} is still this task's, which claims it again. If this goes on, two connectors"
                                + " share one name and one database: give one of them another lading.name.",
                        track.name);
                claim(track);
            }
            StreamPosition position = committed.get(track.name);
            if (position != null) {
                track.committed(position.offset());
            }
            pause(track, full || !track.isHeld());
            allHeld &= track.isHeld();
        }
        return allHeld;
    }

    private void pause(Track track, boolean wanted) {
        if (wanted && !track.paused) {
            context.pause(track.partition);
        } else if (track.paused && !wanted) {
            context.resume(track.partition);
        }
        track.paused = wanted;
    }

    Map<String, StreamPosition> committed() {
        StreamWriter writer = feeder.writer();
        return writer == null ? Map.of() : writer.committed();
    }

    /** What the database has. Once that is all that came, the records that transforms dropped since are passed too. */
    Map<TopicPartition, OffsetAndMetadata> committable(Map<TopicPartition, OffsetAndMetadata> consumed) {
        Map<String, StreamPosition> committed = committed();
        StreamWriter writer = feeder.writer();
        String metadata = writer == null ? "" : resumeCheck.offsetMetadata(writer);
        Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
        consumed.forEach((partition, current) -> {
            Track track = tracks.get(partition);
            StreamPosition position = track == null ? null : committed.get(track.name);
            if (track == null || position == null || !track.isHeld()) {
                return;
            }
            if (track.isCaughtUp(position.offset())) {
                offsets.put(partition, new OffsetAndMetadata(current.offset(), current.leaderEpoch(), metadata));
            } else if (position.offset() <= current.offset()) {
                offsets.put(partition, new OffsetAndMetadata(position.offset(), metadata));
            }
        });
        return offsets;
    }

    long pendingRecords() {
        return tracks.values().stream().mapToLong(Track::pendingRecords).sum();
    }

    long lagMillis() {
        long now = System.currentTimeMillis();
        return tracks.values().stream()
                .mapToLong(track -> track.lagMillis(now))
                .max()
                .orElse(0);
    }
}
