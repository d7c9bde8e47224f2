package io.lading.connect;

import io.lading.Mode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a JDBC sink's settings ask for that no option of a stream says.
 *
 * @param keyFields as given; none for all of the key's
 * @param included entries of {@code field} or {@code topic:field}, as {@code excluded} are; none for all
 * @param dottedFormat the table's format where a dot in a topic's name sets a database apart; else null
 */
record JdbcRules(
        Mode mode,
        KeyMode keyMode,
        List<String> keyFields,
        boolean deletes,
        List<String> included,
        List<String> excluded,
        @Nullable String dottedFormat,
        ConnectValueAdapter.ValueRules valueRules) {
    /** Where a row's key comes from. */
    enum KeyMode {
        NONE,
        KAFKA,
        RECORD_KEY,
        RECORD_VALUE,
        RECORD_HEADER
    }
}
