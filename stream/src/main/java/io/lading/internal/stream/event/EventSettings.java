package io.lading.internal.stream.event;

import io.lading.internal.job.ColumnSettings;
import io.lading.internal.job.ValueSettings;
import io.lading.internal.value.ColumnCodec;
import io.lading.stream.EventFormat;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * How a stream's messages become events.
 *
 * @param table a name, in which <code>${topic}</code> and <code>${source.NAME}</code> stand for parts of the message.
 *     Null is the source table's name, as long as no two source tables share it
 * @param placeholder Debezium's {@code unavailable.value.placeholder}; empty for none
 * @param sourceTypes {@code --source-type}, by {@code FIELD} or {@code SOURCE_TABLE.FIELD}
 * @param columns of these, the constants are added to each row, and the key names a message key that is no struct
 */
public record EventSettings(
        EventFormat format,
        @Nullable String table,
        Deletes deletes,
        Set<Flag> flags,
        String placeholder,
        Map<String, String> sourceTypes,

        ColumnSettings columns) {
    public static final String DEFAULT_PLACEHOLDER = "__debezium_unavailable_value";

    /** What becomes of a delete. */
    public enum Deletes {
        APPLY,
        /** The old row is written, as a log of events wants it. */
        WRITE
    }

    /** The settings that are on or off. */
    public enum Flag {
        /** A truncate empties the table; otherwise it is skipped. */
        APPLY_TRUNCATES,
        /** A tombstone is a delete; otherwise it is skipped. */
        APPLY_TOMBSTONES,
        /** The user has said how a string spells a binary column's bytes. */
        BINARY_ENCODING_GIVEN
    }

    public EventSettings {
        flags = Set.copyOf(flags);
        sourceTypes = Map.copyOf(sourceTypes);
    }

    boolean has(Flag flag) {
        return flags.contains(flag);
    }

    /** For {@code StreamJob.reading}. */
    public UnaryOperator<ColumnCodec> reading(ValueSettings values) {
        return codec -> EventValueCodec.wrap(codec, this, values);
    }
}
