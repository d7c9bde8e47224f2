package io.lading.connect;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/** Finds a record as it was before converters and transforms. Only the worker's own subclass of the record has it. */
final class OriginalRecord {
    /** The calls that lead to it: before Kafka 3.8, and since. */
    private static final List<List<String>> PATHS = List.of(List.of("originalRecord"), List.of("context", "original"));

    private static final ClassValue<List<Method>> CALLS = new ClassValue<>() {
        @Override
        protected List<Method> computeValue(Class<?> type) {
            return PATHS.stream()
                    .map(path -> calls(type, path))
                    .filter(calls -> !calls.isEmpty())
                    .findFirst()
                    .orElse(List.of());
        }
    };

    private OriginalRecord() {}

    /** Null if the runtime does not keep it. */
    static @Nullable ConsumerRecord<?, ?> of(SinkRecord record) {
        Object found = record;
        try {
            for (Method call : CALLS.get(record.getClass())) {
                found = call.invoke(found);
            }
        } catch (ReflectiveOperationException e) {
            throw new ConnectException("This worker does not tell where a record came from.", e);
        }
        return found instanceof ConsumerRecord<?, ?> original ? original : null;
    }

    /** None if the type does not have that path. */
    private static List<Method> calls(Class<?> type, List<String> path) {
        List<Method> calls = new ArrayList<>();
        try {
            for (String name : path) {
                calls.add((calls.isEmpty() ? type : calls.get(calls.size() - 1).getReturnType()).getMethod(name));
            }
            return calls;
        } catch (NoSuchMethodException e) {
            return List.of();
        }
    }
}
