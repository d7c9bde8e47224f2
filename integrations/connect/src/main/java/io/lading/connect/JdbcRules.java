package io.lading.connect;

import io.lading.Mode;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What a JDBC sink's settings ask for that no option of a stream says.
 *
 * @param keyFields as given; none for all of the key's
 * @param dottedFormat the table's format where a dot in a topic's name ends a database's name; else null
 */
record JdbcRules(
        Mode mode,
        KeyMode keyMode,
        List<String> keyFields,
        boolean deletes,
        FieldFilter fields,
        @Nullable String dottedFormat,
        ConnectValueAdapter.ValueRules valueRules) {
    /** Each entry is {@code field} or {@code topic:field}. If none is included, all are. */
    record FieldFilter(List<String> included, List<String> excluded) {
        boolean keeps(String field, String topic) {
            Predicate<String> names = entry -> entry.equals(field) || entry.equals(topic + ":" + field);
            return (included.isEmpty() || included.stream().anyMatch(names))
                    && excluded.stream().noneMatch(names);
        }
    }

    /** Where a row's key comes from. */
    enum KeyMode {
        NONE,
        KAFKA,
        RECORD_KEY,
        RECORD_VALUE,
        RECORD_HEADER
    }
}
