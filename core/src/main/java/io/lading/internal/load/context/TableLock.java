package io.lading.internal.load.context;

import io.lading.ProgressListener;
import io.lading.StoppedException;
import io.lading.internal.job.ReplanReason;
import io.lading.internal.job.WorkerPool;
import io.lading.internal.ledger.Fingerprint;
import io.lading.internal.ledger.JobIdentity;
import io.lading.internal.ledger.Ledger;
import io.lading.internal.ledger.TableLease;
import io.lading.internal.server.NamedLocks;
import io.lading.internal.server.ServerException;
import io.lading.internal.server.Session;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Makes loads into one table take turns. On a single server that takes named locks, which end with their connection.
 * On a cluster, or where those are denied, it takes a lease in the ledger too.
 */
public final class TableLock implements AutoCloseable {
    /** Long enough for the server to notice that a killed process's connection has closed. */
    private static final int TWIN_WAIT_SECONDS = 2;

    private final Session session;
    private final Ledger ledger;
    private final String table;
    private final String runId;
    private final CountDownLatch closed = new CountDownLatch(1);
    private final NamedLocks namedLocks = new NamedLocks();
    private volatile @Nullable TableLease lease;

    TableLock(Session session, Ledger ledger, String table, String runId) {
        this.session = session;
        this.ledger = ledger;
        this.table = table;
        this.runId = runId;
    }

    /**
     * There are two named locks. The first belongs to this very command, and turns its twin away; it lives on an idle
     * session, which ends the moment its process does. The second belongs to the table and is waited for; it lives on
     * the session that runs the DDL, so it outlasts any statement that a killed process left running.
     *
     * @param spare the idle session, which a group's locks share; null if the server has none to spare
     * @param waitsForTwin whether the first lock may still be held by this process's own lost connection
     */
    void acquire(LoadContext context, @Nullable Session spare, boolean waitsForTwin) {
        Session idle = Objects.requireNonNullElse(spare, session);
        String twinLock = lockName(table, new JobIdentity(context.job()).command(context.files()));
        if (waitsForTwin) {
            await(() -> namedLocks.tryLock(idle, twinLock, 1), context.listener());
        } else if (!namedLocks.tryLock(idle, twinLock, TWIN_WAIT_SECONDS)) {
            throw new StoppedException("The same load into table " + table + " is running already.", null);
        }
        await(() -> namedLocks.tryLock(session, lockName(table, ""), 1), context.listener());
        TableLease held = TableLease.acquireIfNeeded(
                ledger, namedLocks, session, idle, runId, seconds -> noteWaiting(seconds, context.listener()));
        lease = held;
        if (held != null && spare != null) {
            Thread renewer = new Thread(() -> keepRenewing(held, spare), "lading-lease");
            renewer.setDaemon(true);
            renewer.start();
        }
    }

    /** Whether a lock that the server grants holds off every other writer. */
    public boolean hasServerLocks() {
        return namedLocks.holdEverywhere(session);
    }

    /** Ends the attempt if another load has taken the table over. Call it before anything commits. */
    public void requireHeld() {
        TableLease current = lease;
        if (current != null && !current.isHeld()) {
            throw ReplanReason.TABLE_CHANGED.exception();
        }
    }

    /** Runs {@code work} if no load into the other table is under way. */
    public void ifIdle(String otherTable, Runnable work) {
        String name = lockName(otherTable, "");
        if (!namedLocks.tryLock(session, name, 0)) {
            return;
        }
        TableLease theirs = lease == null ? null : ledger.of(otherTable).lease(runId, namedLocks.node(session));
        try {
            if (theirs == null || theirs.tryAcquire()) {
                work.run();
            }
        } finally {
            if (theirs != null) {
                theirs.release();
            }
            namedLocks.release(session, name);
        }
    }

    private void await(BooleanSupplier tryForASecond, ProgressListener listener) {
        for (int seconds = 0; !tryForASecond.getAsBoolean(); seconds++) {
            noteWaiting(seconds, listener);
        }
    }

    private void noteWaiting(int seconds, ProgressListener listener) {
        if (seconds == 0) {
            listener.say("Waiting for another load into table " + table + " to end.");
        }
        WorkerPool.requireRunning();
    }

    private void keepRenewing(TableLease held, Session idle) {
        try {
            while (!closed.await(TableLease.RENEWAL_INTERVAL.toMillis(), TimeUnit.MILLISECONDS)) {
                try {
                    synchronized (idle) {
                        held.renew();
                    }
                } catch (ServerException e) {
                    // If it stays so, the load's own next check meets the failure.
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private String lockName(String ofTable, String purpose) {
        return Fingerprint.lockName(session.facts(), ofTable, purpose);
    }

    @Override
    public void close() {
        closed.countDown();
        TableLease current = lease;
        try {
            if (current != null) {
                current.release();
            }
        } catch (ServerException e) {
            // The next load takes it over.
        }
    }
}
