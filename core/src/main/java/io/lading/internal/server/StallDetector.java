package io.lading.internal.server;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Decides when one statement that gets no answer is given up. The connection's watching thread asks once a second. */
final class StallDetector {
    private static final int FIRST_PROBE_SECONDS = 3;
    private static final int MAX_SECONDS_BETWEEN_PROBES = 30;
    private static final int MAX_SILENT_SECONDS = 120;

    /** For the statements that set a session up, which are quick, and come before anything could be probed. */
    private static final int SET_UP_SECONDS = 30;

    /** A server counts a connection as idle until the whole statement has arrived, which takes time on a slow link. */
    private static final int MIN_CHARACTERS_PER_SECOND = 50_000;

    private final List<String> sql;

    /** Odd while the client is at work on a row of the result, and so does not wait for the server. */
    private final AtomicLong rowSteps = new AtomicLong();

    private long seenRowSteps;
    private int waitedSeconds;
    private int nextProbeSecond = FIRST_PROBE_SECONDS;
    private int lastRunningSecond;
    private int timesLost;
    private @Nullable CompletableFuture<StallProbe.Finding> finding;

    StallDetector(List<String> sql) {
        this.sql = sql;
    }

    /** The statement's own thread calls this before and after it works on a row. */
    void stepRow() {
        rowSteps.lazySet(rowSteps.getPlain() + 1);
    }

    /** @param probe null while the session is being set up */
    boolean isStalled(@Nullable StallProbe probe) {
        waitedSeconds++;
        long steps = rowSteps.get();
        if (steps != seenRowSteps || steps % 2 == 1) {
            seenRowSteps = steps;
            finding = null;
            found(StallProbe.Finding.RUNNING);
        } else if (probe == null) {
            return waitedSeconds > SET_UP_SECONDS;
        } else if (finding == null && waitedSeconds >= nextProbeSecond) {
            finding = CompletableFuture.supplyAsync(
                    () -> probe.probe(sql), work -> ConnectionKeeper.start(work, "lading-probe"));
        } else if (finding != null && finding.isDone()) {
            found(finding.join());
            finding = null;
            // A single LOST may be a race with the answer arriving, so it takes two.
            return (timesLost >= 2 && waitedSeconds > sendingSeconds())
                    || waitedSeconds - lastRunningSecond > MAX_SILENT_SECONDS;
        }
        return false;
    }

    private void found(StallProbe.Finding result) {
        timesLost = result == StallProbe.Finding.LOST ? timesLost + 1 : 0;
        if (result != StallProbe.Finding.SILENT) {
            lastRunningSecond = waitedSeconds;
        }
        int pause = Math.max(FIRST_PROBE_SECONDS, Math.min(MAX_SECONDS_BETWEEN_PROBES, waitedSeconds / 2));
        nextProbeSecond = waitedSeconds + (timesLost == 1 ? 1 : pause);
    }

    private long sendingSeconds() {
        return sql.stream().mapToLong(String::length).sum() / MIN_CHARACTERS_PER_SECOND;
    }
}
