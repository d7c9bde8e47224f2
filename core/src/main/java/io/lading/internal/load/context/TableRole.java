package io.lading.internal.load.context;

/** How a table's load is tied to those of the job's other tables. */
public enum TableRole {
    /** It is written and published by itself, once its parents have their rows. */
    ALONE,
    /** Its rows are committed first, and the rows that it loses are removed only once its children are done. */
    WAITS_FOR_CHILDREN,
    /** It is written in one transaction with other tables. */
    IN_SHARED_TRANSACTION
}
