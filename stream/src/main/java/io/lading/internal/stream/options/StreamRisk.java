package io.lading.internal.stream.options;

/** What stops a stream unless {@code --allow} names it. */
public enum StreamRisk {
    /** The source emptied, dropped or renamed a table, and the target's table keeps its rows. */
    SKIPPED_TRUNCATE,

    /** Rows that the table's key holds equal are one row, whatever they are at the source. */
    DUPLICATE_KEYS,

    /** There is no ledger, so a rerun can add rows twice. */
    AT_LEAST_ONCE,

    /** Records were lost before the stream read them, or the rows that they wrote are gone. */
    LOST_RECORDS
}
