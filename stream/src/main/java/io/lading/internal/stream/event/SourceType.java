package io.lading.internal.stream.event;

import io.lading.spi.CellKind;
import io.lading.stream.spi.CellSink;
import io.lading.stream.spi.EventField;
import org.jspecify.annotations.Nullable;

/**
 * How a field's values are spelled in events.
 *
 * @param sqlType as for {@link EventField}
 */
record SourceType(@Nullable String sqlType, Decoder decoder) {
    /** Without a schema, a string is only text that was quoted: it may spell anything. */
    static final SourceType UNKNOWN =
            new SourceType(null, (value, cells) -> addUnchanged(value, CellKind.QUOTED, cells));

    /** Longer ones soon exceed a row's 65,535 bytes. */
    private static final int MAX_VARCHAR_LENGTH = 1024;

    /** Adds one cell for a value that is not null. */
    interface Decoder {
        void decode(MessageValue value, CellSink cells) throws BadMessageException;
    }

    /** Its values need no decoding, and a string among them is just that. */
    static SourceType plain(@Nullable String sqlType) {
        return new SourceType(sqlType, (value, cells) -> addUnchanged(value, CellKind.STRING, cells));
    }

    /** Its values are text, which spells a cell of this kind. */
    static SourceType spelled(@Nullable String sqlType, CellKind kind) {
        return new SourceType(sqlType, (value, cells) -> value.addTo(cells, kind));
    }

    static String varchar(int length) {
        return length > 0 && length <= MAX_VARCHAR_LENGTH ? "varchar(" + length + ")" : "longtext";
    }

    private static void addUnchanged(MessageValue value, CellKind forString, CellSink cells)
            throws BadMessageException {
        switch (value.form()) {
            case NULL -> cells.add(CellKind.NULL, "");
            case BOOLEAN -> value.addTo(cells, CellKind.BOOLEAN);
            case NUMBER -> value.addTo(cells, CellKind.NUMBER);
            case STRING -> value.addTo(cells, forString);
            case BYTES -> cells.addBytes(value.bytes());
            case OBJECT, ARRAY -> value.addTo(cells, CellKind.JSON);
        }
    }
}
