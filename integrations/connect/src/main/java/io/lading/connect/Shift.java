package io.lading.connect;

import io.lading.ProgressListener;
import io.lading.internal.stream.writer.StreamJob;
import io.lading.internal.stream.writer.StreamRisk;
import io.lading.internal.stream.writer.StreamWriter;
import io.lading.stream.RejectSink;
import io.lading.stream.StreamPosition;
import io.lading.stream.spi.ChangeEvent;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.sink.ErrantRecordReporter;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.sink.SinkTaskContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A task from its start to its stop. It takes every record that it is given, and pauses the consumer while the database
 * is away or behind. Asking for a batch again would be unsafe: the worker keeps such a batch across seeks, and across
 * rebalances too where a transform has renamed the topic.
 */
final class Shift {
    private static final Logger LOG = LoggerFactory.getLogger(Shift.class);

    /** A worker abandons a task that takes five seconds to stop. */
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    private static final Duration COMMIT_INTERVAL = Duration.ofSeconds(5);
    private static final Duration DEAD_LETTER_INTERVAL = Duration.ofMillis(5);
    private static final int MOST_WAITING_CALLS = 3;
    private static final long IDLE_POLL_MILLIS = 500;
    private static final long PAUSED_POLL_MILLIS = 20;

    /** The tasks of this worker, which share a quarter of its heap: an outage fills all their batches at once. */
    private static final Set<Shift> RUNNING = ConcurrentHashMap.newKeySet();

    static final ProgressListener LOGGING = new ProgressListener() {

        @Override
        public void say(String sentence) {
            LOG.warn("{}", Messages.shown(sentence));
        }
    };

    private final SinkTaskContext context;
    private final KafkaMetadata kafka;
    private final @Nullable DeadLetters deadLetters;
    private final DeliveryCheck deliveryCheck;
    private final boolean sharesHeap;
    private final RecordReader reader;
    private final Feeder feeder;
    private final Assignment assignment;
    private final SinkMetrics metrics;
    private final Backlog backlog = new Backlog();
    private Map<String, StreamPosition> announced = Map.of();
    private long announcedNanos = System.nanoTime() - COMMIT_INTERVAL.toNanos();

    Shift(SinkSettings settings, SinkTaskContext context, KafkaMetadata kafka) {
        this.context = context;
        this.kafka = kafka;
        ErrantRecordReporter reporter =
                settings.says("errors.tolerance", "all") ? context.errantRecordReporter() : null;
        deadLetters = reporter == null
                ? null
                : new DeadLetters(reporter, settings.given.containsKey("errors.deadletterqueue.topic.name"));
        RejectSink rejects = deadLetters == null ? events -> {} : deadLetters;
        StreamJob job = settings.job(deadLetters != null);
        LossPolicy losses = new LossPolicy(job.allows(StreamRisk.LOST_RECORDS));
        deliveryCheck = new DeliveryCheck(kafka, losses);
        sharesHeap = job.tuning().memoryBytes() == 0;
        reader = new RecordReader(settings);
        feeder = new Feeder(() -> {
            StreamWriter writer = StreamWriter.open(job, rejects, LOGGING);
            writer.rewindAfterAlter();
            return writer;
        });
        assignment = new Assignment(
                context,
                feeder,
                new ResumeCheck(kafka, losses, job.name(), String.valueOf(settings.reading.table())),
                !settings.says("consumer.override.auto.offset.reset", "none"));
        metrics = new SinkMetrics(feeder);
        metrics.publish(
                settings.given.getOrDefault("name", ""), settings.given.getOrDefault(LadingSinkTask.NUMBER, "0"));
        RUNNING.add(this);
        feeder.start();
    }

    void open(Collection<TopicPartition> partitions) {
        assignment.open(partitions);
        steer(!awaitFeeder(0));
    }

    void put(List<SinkRecord> records) {
        List<SinkRecord> taken = new ArrayList<>(records.size());
        List<KafkaOrigin> origins = new ArrayList<>(records.size());
        for (SinkRecord record : records) {
            Coordinates place = Coordinates.of(record);
            Track track = assignment.track(place.partition());
            KafkaOrigin origin = new KafkaOrigin(
                    track.name,
                    place.partition().partition(),
                    place.offset(),
                    KafkaOrigin.timestampOf(record),
                    track.identity(),
                    deadLetters != null ? record : null,
                    deadLetters != null ? DeadLetters.weigh(record) : 0);
            if (track.admits(origin)) {
                taken.add(record);
                origins.add(origin);
            }
        }
        checkDelivery(!taken.isEmpty());
        // With no records, the call only asks whether the writer has failed.
        if (!taken.isEmpty() || feeder.isIdle()) {
            backlog.note(records);
            boolean more = backlog.isPresent();
            feeder.submit(writer -> add(writer, taken, origins, more));
        }
        steer(!awaitFeeder(MOST_WAITING_CALLS));
        announce();
    }

    private void checkDelivery(boolean tookRecords) {
        List<Track> tracks = assignment.tracks();
        List<ChangeEvent> moves = tracks.stream()
                .map(track -> track.followConsumer(kafka))
                .filter(Objects::nonNull)
                .map(ChangeEvent::skipped)
                .toList();
        if (tookRecords || !moves.isEmpty()) {
            deliveryCheck.before(tracks).ifPresent(feeder::submit);
        }
        if (!moves.isEmpty()) {
            boolean more = backlog.isPresent();
            feeder.submit(writer -> writer.add(moves, more));
        }
    }

    /** Whether at most so many calls are left within the patience. The writer may be waiting for dead letters. */
    private boolean awaitFeeder(int most) {
        if (deadLetters == null) {
            return feeder.awaitAtMost(most, PATIENCE);
        }
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        do {
            deadLetters.reportWaiting();
            if (feeder.awaitAtMost(most, DEAD_LETTER_INTERVAL)) {
                return true;
            }
        } while (feeder.failure() == null
                && deadline - System.nanoTime() > 0
                && !Thread.currentThread().isInterrupted());
        return false;
    }

    private void add(StreamWriter writer, List<SinkRecord> records, List<KafkaOrigin> origins, boolean more) {
        if (sharesHeap) {
            writer.limitMemory(Runtime.getRuntime().maxMemory() / 4 / Math.max(1, RUNNING.size()));
        }
        List<ChangeEvent> events = new ArrayList<>(records.size());
        for (int index = 0; index < records.size(); index++) {
            ChangeEvent event = reader.read(records.get(index), origins.get(index));
            if (DeliveryCheck.isTruncate(event)) {
                writer.add(List.copyOf(events), more);
                events.clear();
                deliveryCheck.checkTruncate(writer, Coordinates.of(records.get(index)));
            }
            events.add(event);
        }
        writer.add(events, more);
    }

    private void steer(boolean full) {
        Throwable failure = feeder.failure();
        if (failure != null) {
            throw Messages.failure(failure);
        }
        boolean flowing = assignment.steer(full) && !full;
        metrics.update(assignment, flowing);
        // An idle consumer would otherwise poll for a minute, in which no failure is seen and no pause ends.
        boolean mayReport = deadLetters != null && assignment.pendingRecords() > 0;
        context.timeout(flowing && !mayReport ? IDLE_POLL_MILLIS : PAUSED_POLL_MILLIS);
    }

    /** Keeps the consumer group close to the database: tools read lag from it, and a reset goes by its partitions. */
    private void announce() {
        if (System.nanoTime() - announcedNanos >= COMMIT_INTERVAL.toNanos()) {
            Map<String, StreamPosition> committed = assignment.committed();
            if (!committed.equals(announced)) {
                announced = committed;
                announcedNanos = System.nanoTime();
                context.requestCommit();
            }
        }
    }

    /** It never throws, as the worker would then rewind the consumer. */
    Map<TopicPartition, OffsetAndMetadata> committable(Map<TopicPartition, OffsetAndMetadata> consumed) {
        StreamWriter writer = feeder.writer();
        // Hurrying a backlog would cut its batch short. Only without a ledger is that worth it, to repeat less.
        if (writer != null
                && !(backlog.isPresent() && writer.isExactlyOnce())
                && feeder.awaitAtMost(MOST_WAITING_CALLS, Duration.ZERO)) {
            feeder.submit(StreamWriter::flush);
            awaitFeeder(0);
        }
        return assignment.committable(consumed);
    }

    void close(Collection<TopicPartition> partitions) {
        assignment.close(partitions);
    }

    void end() {
        RUNNING.remove(this);
        metrics.close();
        feeder.close();
        kafka.close();
        StreamWriter writer = feeder.writer();
        if (writer != null) {
            writer.notes().forEach(note -> LOG.info("{}", Messages.shown(note)));
            LOG.info("The task has stopped: {}.", writer.counts());
        }
    }
}
