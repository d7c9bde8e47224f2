package io.lading.internal.ledger;

import static io.lading.internal.server.Sql.literal;

import io.lading.internal.job.WorkerPool;
import io.lading.internal.server.NamedLocks;
import io.lading.internal.server.ServerException;
import io.lading.internal.server.Session;
import java.time.Duration;
import java.util.List;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A ledger entry that lets one load at a time have a table, where named locks do not: they hold on one node of a
 * cluster only, but of two writes to one row, a cluster lets only one commit. The holder renews it, and another takes
 * it over once that has stopped. Safe for use by several threads.
 */
public final class TableLease {
    public static final Duration RENEWAL_INTERVAL = Duration.ofSeconds(2);

    /** The holder trusts a renewal for this long, which is well below the time after which others take over. */
    private static final Duration TRUSTED = Duration.ofSeconds(5);

    /** Polls are a second apart. They are counted, not timed, since DDL stops every write of a Galera cluster. */
    private static final int UNCHANGED_POLLS_TO_TAKE_OVER = 12;

    private static final String ENTRY = "lease";

    private final Ledger ledger;
    private final LedgerEntries entries;
    private final String holder;
    private final String lockedNode;
    private @Nullable String lastSeen;
    private int unchangedPolls;
    private @Nullable String held;
    private long renewals;
    private long renewedNanos;

    /** @param lockedNode the server on which the holder has the table's named lock; empty if there is none */
    TableLease(Ledger ledger, LedgerEntries entries, String holder, String lockedNode) {
        this.ledger = ledger;
        this.entries = entries;
        this.holder = holder;
        this.lockedNode = lockedNode;
    }

    /**
     * Waits for the lease, where the named locks that the caller has do not hold off every other writer.
     *
     * @param lockSession has those locks
     * @param leaseSession writes the lease
     * @param waiting is given the seconds waited so far before each pause, and throws to give up
     * @return null if the locks are enough, or the account can keep no ledger
     */
    public static @Nullable TableLease acquireIfNeeded(
            Ledger ledger,
            NamedLocks locks,
            Session lockSession,
            Session leaseSession,
            String holder,
            IntConsumer waiting) {
        if (locks.holdEverywhere(lockSession) || !ledger.isAvailable()) {
            return null;
        }
        ledger.create();
        TableLease lease = ledger.on(leaseSession).lease(holder, locks.node(lockSession));
        for (int seconds = 0; !lease.tryAcquire(); seconds++) {
            waiting.accept(seconds);
            WorkerPool.sleep(Duration.ofSeconds(1));
        }
        return lease;
    }

    /** Takes the lease if it is free or abandoned. Call it once a second. */
    public synchronized boolean tryAcquire() {
        try {
            List<LedgerEntries.Entry> found = ledger.read(LedgerEntries.is(ENTRY, ""));
            String seen = found.isEmpty() ? null : found.get(0).body();
            unchangedPolls = seen != null && seen.equals(lastSeen) ? unchangedPolls + 1 : 0;
            lastSeen = seen;
            return (seen == null || isAbandoned(FlatJson.parse(seen))) && replace(seen);
        } catch (ServerException e) {
            if (!e.isLockConflict()) {
                throw e;
            }
            unchangedPolls = 0;
            return false;
        }
    }

    private boolean isAbandoned(FlatJson lease) {
        // Its holder would still have the named lock that this load has now.
        boolean lostItsLock = !lockedNode.isEmpty() && lease.text("node").equals(lockedNode);
        return lostItsLock || lease.text("run").equals(holder) || unchangedPolls >= UNCHANGED_POLLS_TO_TAKE_OVER;
    }

    /** False if another load has taken it over. */
    public synchronized boolean renew() {
        return held != null && replace(held);
    }

    /** It asks the server only if the last renewal is long ago, as after the process was suspended. */
    public synchronized boolean isHeld() {
        return held != null && (System.nanoTime() - renewedNanos < TRUSTED.toNanos() || renew());
    }

    public synchronized void release() {
        if (held != null) {
            held = null;
            ledger.write(entries.delete(
                    LedgerEntries.is(ENTRY, "") + " AND " + LedgerEntries.member("run") + " = " + literal(holder)));
        }
    }

    private boolean replace(@Nullable String before) {
        long started = System.nanoTime();
        String body = new FlatJson()
                .put("run", holder)
                .put("node", lockedNode)
                .put("renewals", ++renewals)
                .toString();
        long changed = ledger.write(
                before == null
                        ? "INSERT IGNORE INTO " + Ledger.TABLE + " VALUES " + entries.values(ENTRY, "", false, body)
                        : entries.update(body, LedgerEntries.is(ENTRY, "") + " AND body = " + literal(before)));
        held = changed == 1 ? body : null;
        renewedNanos = started;
        return held != null;
    }
}
