package io.lading.internal.stream.event;

import io.lading.internal.job.ColumnSettings;
import io.lading.internal.job.ValueSettings;
import io.lading.internal.value.ColumnCodec;
import io.lading.stream.EventFormat;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * How a stream's messages become events.
 *
 * @param table a name, in which <code>${topic}</code> and <code>${source.NAME}</code> stand for parts of the message.
 *     Null is the source table's name, as long as no two source tables share it
 * @param truncates whether a truncate empties the table; otherwise it is skipped
 * @param tombstones whether a tombstone is a delete; otherwise it is skipped
 * @param placeholder Debezium's {@code unavailable.value.placeholder}; empty for none
 * @param sourceTypes {@code --source-type}, by {@code FIELD} or {@code SOURCE_TABLE.FIELD}
 * @param rawBinary whether the user has said that a string's own bytes go into a binary column
 * @param columns of these, the constants are added to each row, and the key names a message key that is no struct
 */
public record EventSettings(
        EventFormat format,
        @Nullable String table,
        Deletes deletes,
        boolean truncates,
        boolean tombstones,
        String placeholder,
        Map<String, String> sourceTypes,
        boolean rawBinary,
        ColumnSettings columns) {
    public static final String USUAL_PLACEHOLDER = "__debezium_unavailable_value";

    /** What becomes of a delete. */
    public enum Deletes {
        APPLY,
        /** The old row is written, as a log of events wants it. */
        WRITE
    }

    public EventSettings {
        sourceTypes = Map.copyOf(sourceTypes);
    }

    /** For {@code StreamJob.reading}. */
    public UnaryOperator<ColumnCodec> reading(ValueSettings values) {
        return codec -> EventValueCodec.wrap(codec, this, values);
    }
}
