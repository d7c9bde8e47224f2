package io.lading.internal.load.removal;

/** How the rows that the input lacks leave the table. */
public enum RemovalMethod {
    /** The mode removes nothing, or the old rows go with the table that a work table replaces. */
    NONE,
    ALL_ROWS_FIRST,
    ABSENT_KEYS_FIRST,
    ABSENT_KEYS_LAST;

    boolean isByKey() {
        return this == ABSENT_KEYS_FIRST || this == ABSENT_KEYS_LAST;
    }
}
