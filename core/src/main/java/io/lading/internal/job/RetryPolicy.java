package io.lading.internal.job;

import java.time.Duration;

/**
 * Decides whether failed work is tried again, and pauses first: twice as long for each failure in a row, up to a few
 * seconds. An instance counts the failures of one piece of work, on one thread.
 */
public final class RetryPolicy {
    private static final long FIRST_PAUSE_MILLISECONDS = 100;
    private static final long LONGEST_PAUSE_MILLISECONDS = 3000;

    private static final int MIN_TRIES_IN_OUTAGE = 3;
    private static final Duration OUTAGE_LIMIT = Duration.ofSeconds(30);

    /** The server ends a stalled connection, and frees its locks, only once that has been idle for two minutes. */
    private static final Duration OUTAGE_LIMIT_AFTER_STALL = Duration.ofMinutes(3);

    private final long minTries;
    private Duration minTime;
    private long longestPauseMillis = LONGEST_PAUSE_MILLISECONDS;
    private int failures;
    private long firstFailureNanos;

    private RetryPolicy(long minTries, Duration minTime) {
        this.minTries = minTries;
        this.minTime = minTime;
    }

    /** Waits for a server for half a minute, after which the user is told to run the job again. */
    public static RetryPolicy forOutage() {
        return new RetryPolicy(MIN_TRIES_IN_OUTAGE, OUTAGE_LIMIT);
    }

    /** Gives up after so many tries, the first included. */
    public static RetryPolicy upTo(int tries) {
        return new RetryPolicy(tries, Duration.ZERO);
    }

    /** Never gives up, as suits a stream. An interrupt ends the pause with a {@code StoppedException}. */
    public static RetryPolicy unlimited() {
        return new RetryPolicy(Long.MAX_VALUE, Duration.ZERO);
    }

    /** Shortens the longer pauses, and returns this policy. */
    public RetryPolicy pausingAtMost(Duration pause) {
        longestPauseMillis = pause.toMillis();
        return this;
    }

    /** Allows for the locks that a stalled connection still holds. */
    public void noteStall() {
        minTime = OUTAGE_LIMIT_AFTER_STALL;
    }

    /** The work got somewhere, so the next failure counts as the first. */
    public void noteProgress() {
        failures = 0;
    }

    /** The failures in a row so far. */
    public int failures() {
        return failures;
    }

    /** Counts a failure. Returns true after a pause if the work should be tried again, and else false at once. */
    public boolean pauseBeforeRetry() {
        if (failures++ == 0) {
            firstFailureNanos = System.nanoTime();
        }
        if (failures >= minTries && System.nanoTime() - firstFailureNanos >= minTime.toNanos()) {
            return false;
        }
        double doubled = Math.scalb((double) FIRST_PAUSE_MILLISECONDS, failures - 1);
        WorkerPool.sleep(Duration.ofMillis((long) Math.min((double) longestPauseMillis, doubled)));
        return true;
    }
}
