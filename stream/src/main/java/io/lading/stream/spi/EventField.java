package io.lading.stream.spi;

import io.lading.Option;
import org.jspecify.annotations.Nullable;

/**
 * A field of an event.
 *
 * @param sqlType the type that a new column for it gets, {@code longtext} and {@code longblob} for strings of any
 *     length; null if only its values can tell
 * @param metadata whether it describes the event and not the row, so that it needs no column and gets no new one
 */
public record EventField(String name, @Nullable String sqlType, boolean metadata) {
    /** Starts the name of a field that the option adds, which is also how a reject names it. */
    private static final String SET = Option.SET + " ";

    /** A value that goes into a column as it is, whatever fields are mapped or left out. */
    public static EventField forColumn(String column, @Nullable String sqlType) {
        return new EventField(SET + column, sqlType);
    }

    /** The column that a field of this name was made for; null for a field of a row. */
    public static @Nullable String fixedColumn(String name) {
        return name.startsWith(SET) ? name.substring(SET.length()) : null;
    }

    public EventField(String name, @Nullable String sqlType) {
        this(name, sqlType, false);
    }
}
