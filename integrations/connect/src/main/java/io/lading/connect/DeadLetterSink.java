package io.lading.connect;

import static java.util.Objects.requireNonNull;

import io.lading.stream.RejectSink;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.sink.ErrantRecordReporter;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/**
 * Hands bad records to the worker, and waits until it has them safe. The writer's thread finds them, but the task's
 * thread reports them: before Kafka 3.8, a report from any other thread makes the worker drop the good record that it
 * is converting just then (KAFKA-16087).
 */
final class DeadLetterSink implements RejectSink {
    private static final String NOT_TAKEN =
            "The dead-letter topic did not take a bad record, so the task stops before it.";
    private static final int MAX_TRIES = 4;

    /** The record, the consumer's record within it, and their headers. */
    private static final int RECORD_BYTES = 600;

    /** A field's object, and its name and schema in the JSON that the consumer's record keeps. */
    private static final int FIELD_BYTES = 150;

    private final ErrantRecordReporter reporter;
    private final boolean hasTopic;
    private final Queue<Runnable> waiting = new ConcurrentLinkedQueue<>();

    /** @param hasTopic false if the worker only logs them */
    DeadLetterSink(ErrantRecordReporter reporter, boolean hasTopic) {
        this.reporter = reporter;
        this.hasTopic = hasTopic;
    }

    /** Only the task's thread may call it. */
    void reportWaiting() {
        for (Runnable reports = waiting.poll(); reports != null; reports = waiting.poll()) {
            reports.run();
        }
    }

    @Override
    public void keep(List<RejectedEvent> events) {
        FutureTask<List<Future<Void>>> reports =
                new FutureTask<>(() -> events.stream().map(this::report).toList());
        waiting.add(reports);
        try {
            for (Future<Void> report : reports.get()) {
                report.get();
            }
        } catch (InterruptedException e) {
            throw SinkMessages.interrupted(e);
        } catch (ExecutionException e) {
            throw e.getCause() instanceof ConnectException known ? known : new ConnectException(NOT_TAKEN, e);
        }
    }

    /**
     * The worker reports a send that has already ended as a success, even one that failed at once, as it does for a
     * record that is too large or a topic that is forbidden. A send that succeeds hardly ever ends so soon.
     */
    private Future<Void> report(RejectedEvent event) {
        SinkRecord record = requireNonNull(((RecordPosition) event.position()).record());
        DataException reason = new DataException(SinkMessages.of(event.reject()));
        for (int tries = 0; tries < MAX_TRIES; tries++) {
            Future<Void> report = reporter.report(record, reason);
            if (!hasTopic || !(report instanceof CompletableFuture<?> && report.isDone())) {
                return report;
            }
        }
        throw new ConnectException(NOT_TAKEN + " The worker's log says why, such as producer.override.max.request.size"
                + " being too small. " + reason.getMessage());
    }

    /** About how much memory a record takes while it is kept for reporting. */
    static int estimateBytes(SinkRecord record) {
        return (int) Math.min(
                Integer.MAX_VALUE / 2,
                RECORD_BYTES + estimateValueBytes(record.key()) + estimateValueBytes(record.value()));
    }

    private static long estimateValueBytes(@Nullable Object value) {
        if (value instanceof byte[] bytes) {
            return bytes.length;
        }
        if (value instanceof String text) {
            return 3L * text.length();
        }
        long bytes = 0;
        if (value instanceof Struct struct) {
            for (Field field : struct.schema().fields()) {
                bytes += FIELD_BYTES + estimateValueBytes(struct.getWithoutDefault(field.name()));
            }
        } else if (value instanceof Map<?, ?> map) {
            bytes = estimateValueBytes(map.values());
        } else if (value instanceof Collection<?> parts) {
            for (Object part : parts) {
                bytes += FIELD_BYTES + estimateValueBytes(part);
            }
        }
        return bytes;
    }
}
