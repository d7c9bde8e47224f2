package io.lading.spi;

import java.io.Serializable;
import java.util.List;

/**
 * The table that a load writes to, for a format that takes its fields from it.
 *
 * @param columns in the table's order; none if there is no such table
 */
public record TargetTable(String name, List<TargetColumn> columns) implements Serializable {
    /** Copies the list. */
    public TargetTable {
        columns = List.copyOf(columns);
    }

    /**
     * A column of that table.
     *
     * @param sqlType in lower case, with its length and sign: {@code decimal(10,2) unsigned}
     * @param isInsertedByDefault false for a generated or invisible column
     */
    public record TargetColumn(String name, String sqlType, boolean isInsertedByDefault) implements Serializable {}
}
