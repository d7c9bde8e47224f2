package io.lading.internal.source.sqoop;

import java.io.Serializable;

/** A field, named as the column that it feeds. */
public record SqoopField(String name, Kind kind) implements Serializable {
    /** What the column holds. */
    public enum Kind {
        STRING,
        BYTES,
        BOOLEAN,
        DATE,
        TIME,
        DATETIME,
        OTHER
    }
}
