package io.lading.internal.compat.sqoop.format;

/** A field, named as the column that it feeds. */
record SqoopField(String name, Kind kind) {
    /** What the column holds. */
    enum Kind {
        STRING,
        BYTES,
        BOOLEAN,
        DATE,
        TIME,
        DATETIME,
        OTHER
    }
}
