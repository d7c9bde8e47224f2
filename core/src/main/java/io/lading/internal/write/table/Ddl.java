package io.lading.internal.write.table;

import io.lading.StoppedException;
import io.lading.internal.job.WorkerPool;
import io.lading.internal.server.ServerException;
import io.lading.internal.server.Session;
import java.time.Duration;
import java.util.List;

/**
 * Runs statements that need a user's table to themselves for a moment. While one waits for its lock, everyone else
 * queues behind it, so it waits a second at a time, and not for ever.
 */
public final class Ddl {
    private static final int LOCK_WAIT_SECONDS = 1;
    private static final int MOST_TRIES = 15;
    private static final Duration PAUSE = Duration.ofSeconds(1);

    private Ddl() {}

    public static void patiently(Session session, String sql) {
        patiently(List.of(session), () -> session.execute(sql));
    }

    static void patiently(List<Session> sessions, Runnable statements) {
        sessions.forEach(session -> session.execute("SET SESSION lock_wait_timeout = " + LOCK_WAIT_SECONDS));
        for (int tries = 1; ; tries++) {
            try {
                statements.run();
                sessions.forEach(Session::restoreLockWait);
                return;
            } catch (ServerException e) {
                if (!e.isLockConflict()) {
                    throw e;
                }
                if (tries == MOST_TRIES) {
                    throw new StoppedException(
                            "Another transaction has kept the table in use for half a minute, and Lading needs it alone"
                                    + " for a moment.",
                            e);
                }
                WorkerPool.sleep(PAUSE);
            }
        }
    }
}
