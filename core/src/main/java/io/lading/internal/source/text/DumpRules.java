package io.lading.internal.source.text;

import org.jspecify.annotations.Nullable;

/** Whose rules a file follows. In all but {@link #CSV} a program wrote it, so every line is a row. */
enum DumpRules {
    CSV("csv", "CSV", ",", '"', Dialect.NONE),
    /** Only a line feed ends a row: the servers write a carriage return in a value as it is. */
    MYSQL("mysql", "MySQL text", "\t", Dialect.NONE, '\\'),
    MYSQL_CRLF("mysql", "MySQL text with CRLF", "\t", Dialect.NONE, '\\'),
    HIVE("hive", "Hive text", Dialect.CONTROL_A, Dialect.NONE, Dialect.NONE),
    POSTGRES("postgres", "PostgreSQL text", "\t", Dialect.NONE, '\\'),
    /** SQL Server's character format. */
    BCP("bcp", "bcp text", "\t", Dialect.NONE, Dialect.NONE);

    final String format;
    final String label;
    final String delimiter;
    final int quote;
    final int escape;

    DumpRules(String format, String label, String delimiter, int quote, int escape) {
        this.format = format;
        this.label = label;
        this.delimiter = delimiter;
        this.quote = quote;
        this.escape = escape;
    }

    static DumpRules of(@Nullable String format) {
        for (DumpRules style : values()) {
            if (style.format.equals(format)) {
                return style;
            }
        }
        return CSV;
    }
}
