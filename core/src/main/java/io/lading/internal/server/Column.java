package io.lading.internal.server;

import java.io.Serializable;

/**
 * A column of a table.
 *
 * @param hasDefault whether an insert may leave it out: it has a default, is nullable, generated or AUTO_INCREMENT
 */
public record Column(
        String name,
        ColumnType type,
        boolean nullable,
        boolean hasDefault,
        boolean autoIncrement,
        boolean generated,
        boolean invisible)
        implements Serializable {
    /** An ordinary column with no default but NULL. */
    public static Column plain(String name, ColumnType type, boolean nullable) {
        return new Column(name, type, nullable, nullable, false, false, false);
    }

    public Column withType(ColumnType other) {
        return new Column(name, other, nullable, hasDefault, autoIncrement, generated, invisible);
    }
}
