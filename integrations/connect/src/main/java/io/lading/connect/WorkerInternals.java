package io.lading.connect;

import java.lang.reflect.Field;
import java.lang.reflect.InaccessibleObjectException;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.connect.sink.SinkTaskContext;

/**
 * The worker's settings and the task's consumer. Connect's API tells a sink neither, nor even the brokers' address, so
 * they are read from private fields of Apache Kafka's worker.
 */
record WorkerInternals(Map<String, Object> settings, Consumer<?, ?> consumer) {
    /** Empty in a runtime that does not have those fields. */
    static Optional<WorkerInternals> of(SinkTaskContext context) {
        try {
            AbstractConfig worker = (AbstractConfig) field(field(context, "sinkTask"), "workerConfig");
            return Optional.of(new WorkerInternals(worker.originals(), (Consumer<?, ?>) field(context, "consumer")));
        } catch (ReflectiveOperationException | InaccessibleObjectException | ClassCastException e) {
            return Optional.empty();
        }
    }

    private static Object field(Object owner, String name) throws ReflectiveOperationException {
        Field field = owner.getClass().getDeclaredField(name);
        field.setAccessible(true);
        return field.get(owner);
    }

    @Override
    public String toString() {
        // The settings hold passwords.
        return "WorkerInternals";
    }
}
