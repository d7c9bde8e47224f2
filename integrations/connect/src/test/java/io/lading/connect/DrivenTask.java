package io.lading.connect;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lading.testkit.TestDatabase;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.metrics.PluginMetrics;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.sink.ErrantRecordReporter;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.sink.SinkTaskContext;

/** Drives a task over one partition, call by call as a worker does, so that a test can stop between any two. */
final class DrivenTask implements SinkTaskContext, AutoCloseable {
    static final TopicPartition PARTITION = new TopicPartition("orders", 0);

    private static final Duration LIMIT = Duration.ofMinutes(2);

    final LadingSinkTask task;
    final List<String> reported = new CopyOnWriteArrayList<>();
    final Set<Thread> reportingThreads = ConcurrentHashMap.newKeySet();
    volatile Future<Void> report = acknowledged();
    boolean paused;
    long position;

    private final Map<String, String> settings;
    private final List<SinkRecord> log;

    /** @param log the partition's records, which the test may add to */
    DrivenTask(Map<String, String> settings, List<SinkRecord> log) {
        this(settings, log, null);
    }

    /** @param kafka null for a runtime that does not tell where its brokers are */
    DrivenTask(Map<String, String> settings, List<SinkRecord> log, KafkaMetadata kafka) {
        task = kafka == null ? new LadingSinkTask() : new LadingSinkTask((context, given) -> kafka);
        this.settings = settings;
        this.log = log;
        task.initialize(this);
        task.start(settings);
        task.open(List.of(PARTITION));
    }

    /** Like the worker's future for a send that it saw under way, it is no CompletableFuture. */
    private static Future<Void> acknowledged() {
        FutureTask<Void> send = new FutureTask<>(() -> null);
        send.run();
        return send;
    }

    /** @param more each as {@code name=value} */
    static Map<String, String> settings(String... more) {
        Map<String, String> settings = new HashMap<>(Map.of("name", "sink", "topics", "orders"));
        for (String setting : more) {
            settings.put(setting.substring(0, setting.indexOf('=')), setting.substring(setting.indexOf('=') + 1));
        }
        return settings;
    }

    static Map<String, String> own(TestDatabase database, String... more) {
        Map<String, String> settings = settings(more);
        settings.putIfAbsent("lading.to", database.url());
        return settings;
    }

    /** Keys and values by turns, as ByteArrayConverter gives them. A single quote stands for a double one. */
    static List<SinkRecord> json(String... keysAndValues) {
        List<SinkRecord> log = new ArrayList<>();
        for (int index = 0; index < keysAndValues.length; index += 2) {
            append(log, keysAndValues[index], keysAndValues[index + 1]);
        }
        return log;
    }

    static void append(List<SinkRecord> log, String key, String value) {
        log.add(record(
                log.size(), Schema.OPTIONAL_BYTES_SCHEMA, bytes(key), Schema.OPTIONAL_BYTES_SCHEMA, bytes(value)));
    }

    static byte[] bytes(String json) {
        return json == null ? null : json.replace('\'', '"').getBytes(UTF_8);
    }

    static SinkRecord record(long offset, Schema keySchema, Object key, Schema valueSchema, Object value) {
        return new SinkRecord(
                PARTITION.topic(),
                0,
                keySchema,
                key,
                valueSchema,
                value,
                offset,
                1000 + offset,
                TimestampType.CREATE_TIME);
    }

    static void run(Map<String, String> settings, List<SinkRecord> log) {
        try (DrivenTask driven = new DrivenTask(settings, log)) {
            driven.catchUp();
        }
    }

    void poll() {
        List<SinkRecord> records = paused
                ? List.of()
                : log.stream()
                        .filter(record -> record.originalKafkaOffset() >= position)
                        .limit(50)
                        .toList();
        if (records.isEmpty()) {
            LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
        } else {
            position = records.get(records.size() - 1).originalKafkaOffset() + 1;
        }
        task.put(records);
    }

    /** What the worker would commit to Kafka; -1 for nothing. */
    long committable() {
        OffsetAndMetadata offset = task.preCommit(Map.of(PARTITION, new OffsetAndMetadata(position)))
                .get(PARTITION);
        return offset == null ? -1 : offset.offset();
    }

    void catchUp() {
        pollUntil(() -> committable() == log.get(log.size() - 1).originalKafkaOffset() + 1);
    }

    void pollUntil(BooleanSupplier condition) {
        long deadline = System.nanoTime() + LIMIT.toNanos();
        do {
            if (System.nanoTime() - deadline > 0) {
                throw new AssertionError("The task is stuck at offset " + position);
            }
            poll();
        } while (!condition.getAsBoolean());
    }

    @Override
    public Map<String, String> configs() {
        return settings;
    }

    @Override
    public void offset(Map<TopicPartition, Long> offsets) {
        offsets.forEach(this::offset);
    }

    @Override
    public void offset(TopicPartition partition, long offset) {
        position = offset;
    }

    @Override
    public void timeout(long millis) {}

    @Override
    public Set<TopicPartition> assignment() {
        return Set.of(PARTITION);
    }

    @Override
    public void pause(TopicPartition... partitions) {
        paused = true;
    }

    @Override
    public void resume(TopicPartition... partitions) {
        paused = false;
    }

    @Override
    public void requestCommit() {}

    @Override
    public ErrantRecordReporter errantRecordReporter() {
        if (!settings.containsKey("errors.deadletterqueue.topic.name")) {
            return null;
        }
        return (record, error) -> {
            reportingThreads.add(Thread.currentThread());
            reported.add(error.getMessage());
            return report;
        };
    }

    @Override
    public PluginMetrics pluginMetrics() {
        return null;
    }

    @Override
    public void close() {
        task.close(List.of(PARTITION));
        task.stop();
    }
}
