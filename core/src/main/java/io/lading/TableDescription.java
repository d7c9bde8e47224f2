package io.lading;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A table's columns, in their order, and its indexes, with the primary key first. */
public record TableDescription(String name, List<ColumnDescription> columns, List<IndexDescription> indexes) {
    /**
     * A column as the server's catalog has it.
     *
     * @param type such as {@code decimal(10,2)}
     * @param defaultValue null if it has none, or the default is NULL
     * @param extra such as {@code auto_increment}
     */
    public record ColumnDescription(
            String name,
            String type,
            boolean isNullable,
            @Nullable String defaultValue,
            @Nullable String collation,
            @Nullable String extra) {}

    /**
     * An index.
     *
     * @param columns as they are read, with any prefix lengths: {@code city, name(10)}
     */
    public record IndexDescription(String name, boolean isUnique, String columns) {}
}
