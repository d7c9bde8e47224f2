package io.lading.internal.write.table;

import io.lading.StoppedException;
import io.lading.internal.job.RetryPolicy;
import io.lading.internal.server.ServerException;
import io.lading.internal.server.Session;
import java.util.List;

/**
 * Runs statements that need a user's table to themselves for a moment. While one waits for its lock, everyone else
 * queues behind it, so it waits a second at a time, and not for ever.
 */
public final class Ddl {
    private static final int LOCK_WAIT_SECONDS = 1;

    /** With the waits and the pauses between them, these take half a minute. */
    private static final int MAX_TRIES = 11;

    private Ddl() {}

    public static void runWithLockRetry(Session session, String sql) {
        runWithLockRetry(List.of(session), () -> session.execute(sql));
    }

    static void runWithLockRetry(List<Session> sessions, Runnable statements) {
        sessions.forEach(session -> session.execute("SET SESSION lock_wait_timeout = " + LOCK_WAIT_SECONDS));
        RetryPolicy retry = RetryPolicy.upTo(MAX_TRIES);
        while (true) {
            try {
                statements.run();
                sessions.forEach(Session::restoreLockWait);
                return;
            } catch (ServerException e) {
                if (!e.isLockConflict()) {
                    throw e;
                }
                if (!retry.pauseBeforeRetry()) {
                    throw new StoppedException(
                            "Another transaction has kept the table in use for half a minute, and Lading needs it alone"
                                    + " for a moment.",
                            e);
                }
            }
        }
    }
}
