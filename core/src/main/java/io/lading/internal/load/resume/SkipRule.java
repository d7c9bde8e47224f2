package io.lading.internal.load.resume;

/** When a load counts as done already, and is skipped. */
public enum SkipRule {
    /** The same input or load id was loaded before, and its rows are still in the table. */
    IF_ROWS_ARE_PRESENT,
    /** Also if the table exists once the load has its lock. */
    IF_TABLE_EXISTS,
    /** Also if the ledger knows the load id, whatever has become of its rows. */
    IF_LOAD_ID_IS_KNOWN
}
