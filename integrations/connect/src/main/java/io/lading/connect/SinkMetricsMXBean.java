package io.lading.connect;

/** A task's figures, over JMX. The counts are of what the database has committed since the task started. */
public interface SinkMetricsMXBean {
    long getInserted();

    long getUpdated();

    long getDeleted();

    long getSkipped();

    long getRejected();

    /** The rows that truncates took out. */
    long getRemoved();

    /** Rows whose parents have yet to come, as last counted. It covers all tasks' tables, so do not add it up. */
    long getWaitingOrphans();

    /** Records that the task has received and the database has not committed. */
    long getPendingRecords();

    /** The age of the oldest pending record, by its Kafka timestamp; 0 if there is none. */
    long getLagMillis();

    /** Whether the task holds any partition back, as it does while the database is away or behind. */
    boolean isPaused();

    /** False while the server has not answered yet, or if the account cannot keep a ledger. */
    boolean isExactlyOnce();
}
