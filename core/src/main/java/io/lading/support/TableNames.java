package io.lading.support;

import io.lading.internal.options.QualifiedTableName;
import io.lading.internal.server.Sql;

/** Spells a table's name for SQL, and for {@link io.lading.Option#TABLE}, where a dot would set a database apart. */
public final class TableNames {
    private TableNames() {}

    /** The name in backticks. */
    public static String quote(String table) {
        return Sql.quote(table);
    }

    /** Spells a table's own name so that the option takes all of it for the table. */
    public static String quoteIfNeeded(String table) {
        return QualifiedTableName.quoteIfNeeded(table);
    }

    /** The name without its backticks, if it has them. */
    public static String unquote(String name) {
        return QualifiedTableName.unquote(name);
    }
}
