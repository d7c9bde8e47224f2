package io.lading.internal.stream.writer;

import io.lading.Counts;
import io.lading.Mode;
import io.lading.RefusedException;
import io.lading.internal.ledger.Fingerprint;
import io.lading.internal.ledger.Ledger;
import io.lading.internal.server.Session;
import io.lading.internal.stream.offset.LastCommit;
import io.lading.internal.stream.offset.StreamOffset;
import io.lading.internal.stream.offset.StreamOffsetStore;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a stream has committed: positions and counts. It alone ends the stream's transactions. A crash or a failover can
 * undo commits that the server had confirmed, so where the ledger differs from memory, the ledger is right.
 */
final class OffsetCommitter {
    /** A partition's position may not move, so the transaction is undone. It is planned again after {@link #reconcile}. */
    static final class Overtaken extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Overtaken() {
            super(null, null, false, false);
        }
    }

    private record Commit(Map<PartitionLease, StreamOffset> bookmarks, LastCommit totals, Runnable afterwards) {}

    private final StreamJob job;
    private final boolean hasLedger;
    private final Collection<PartitionLease> claims;
    private final Consumer<String> note;
    private final String run = Fingerprint.fresh();
    private volatile LastCommit latest = LastCommit.none(run);
    private volatile @Nullable Commit inDoubt;

    /** A lost commit's number is not given out again. */
    private long commitsSent;

    private long reconciledNanos = System.nanoTime();

    /** @param claims a view of the writer's latest claim on each partition */
    OffsetCommitter(StreamJob job, boolean hasLedger, Collection<PartitionLease> claims, Consumer<String> note) {
        this.note = note;
        this.job = job;
        this.hasLedger = hasLedger;
        this.claims = claims;
    }

    boolean hasLedger() {
        return hasLedger;
    }

    /** This run's last commit that the server still has, as far as is known. */
    LastCommit latest() {
        return latest;
    }

    Counts counts() {
        return latest.counts();
    }

    boolean isOwn(LastCommit commit) {
        return commit.run().equals(run);
    }

    List<PartitionLease> held() {
        return claims.stream().filter(PartitionLease::isHeld).toList();
    }

    /** The positions of every stream into the database. With no ledger, those in memory, and any that may be in. */
    List<StreamOffset> allBookmarks(Session session) {
        if (hasLedger) {
            return new StreamOffsetStore(session, job.name()).ofAllStreams();
        }
        Commit commit = inDoubt;
        return Stream.concat(
                        claims.stream().map(claim -> claim.stored),
                        commit == null ? Stream.of() : commit.bookmarks().values().stream())
                .toList();
    }

    /** Stores the bookmarks in the session's open transaction, and commits it. */
    void commit(
            Session session,
            Map<PartitionLease, StreamOffset> bookmarks,
            Counts more,
            long removed,
            Runnable afterwards) {
        LastCommit totals = new LastCommit(run, ++commitsSent, counts().plus(more), latest.removed() + removed);
        Map<PartitionLease, StreamOffset> sent = new LinkedHashMap<>();
        bookmarks.forEach((claim, bookmark) -> sent.put(claim, bookmark.with(totals)));
        List<StreamOffsetStore.Move> moves = sent.entrySet().stream()
                .map(move -> new StreamOffsetStore.Move(move.getKey().stored, move.getValue()))
                .toList();
        boolean moved = !hasLedger || moves.isEmpty() || new StreamOffsetStore(session, job.name()).move(moves);
        if (!moved || !sent.keySet().stream().allMatch(PartitionLease::isHeld)) {
            session.execute("ROLLBACK");
            throw new Overtaken();
        }
        Commit commit = new Commit(sent, totals, afterwards);
        inDoubt = commit;
        session.execute("COMMIT");
        enter(commit);
    }

    private void enter(Commit commit) {
        inDoubt = null;
        commit.bookmarks().forEach((claim, bookmark) -> claim.stored = bookmark);
        commit.afterwards().run();
        if (!commit.bookmarks().isEmpty()) {
            latest = commit.totals();
        }
    }

    /**
     * Brings memory in line with the ledger: settles a COMMIT whose answer was lost, and marks each claim that was taken
     * over, or whose commits the server has lost. With no ledger, the rows of such a COMMIT are written once more.
     */
    void reconcile(ReconnectingSession link) {
        reconcile(link, link.takeReopened());
    }

    /** The same after a reconnect, and every few seconds besides: a proxy can fail over under an open connection. */
    void reconcileIfDue(ReconnectingSession link) {
        boolean reconnected = link.takeReopened();
        if (reconnected || System.nanoTime() - reconciledNanos >= BatchQueue.IDLE_NANOS) {
            reconcile(link, reconnected);
        }
    }

    private void reconcile(ReconnectingSession link, boolean reconnected) {
        reconciledNanos = System.nanoTime();
        if (!hasLedger) {
            return;
        }
        if (reconnected) {
            // A replica can lag behind even the ledger's creation.
            Ledger.open(link.session(), link.grants(), "").create();
        }
        StreamOffsetStore ledger = new StreamOffsetStore(link.session(), job.name());
        settle(ledger);
        List<PartitionLease> held = held();
        if (held.isEmpty()) {
            return;
        }
        Map<String, StreamOffset> found =
                ledger.of(held.stream().map(claim -> claim.partition).toList());
        for (PartitionLease claim : held) {
            if (!agrees(claim, found.getOrDefault(claim.partition, StreamOffset.start(claim.partition)))) {
                adopt(claim, ledger.amend(claim.partition, now -> keepClaim(claim, now)), reconnected);
            }
        }
    }

    private void settle(StreamOffsetStore ledger) {
        Commit commit = inDoubt;
        if (commit != null
                && commit.bookmarks().keySet().stream()
                        .anyMatch(claim -> ledger.amend(claim.partition, same -> same)
                                .commit()
                                .equals(commit.totals()))) {
            enter(commit);
        }
        inDoubt = null;
    }

    private static boolean agrees(PartitionLease claim, StreamOffset found) {
        return found.epoch() == claim.stored.epoch() && found.hasSamePosition(claim.stored);
    }

    /** If the server has lost only the claim, it is made again, and the events on their way go in. */
    private static StreamOffset keepClaim(PartitionLease claim, StreamOffset found) {
        StreamOffset expected = claim.stored;
        return claim.isHeld() && found.epoch() < expected.epoch() && found.hasSamePosition(expected) ? expected : found;
    }

    private void adopt(PartitionLease claim, StreamOffset found, boolean reconnected) {
        if (!claim.isHeld() || agrees(claim, found)) {
            return;
        }
        if (found.epoch() > claim.stored.epoch()) {
            claim.fenced = true;
            return;
        }
        if (found.epoch() == 0 && !reconnected && mayAddRowsAgain(claim.stored)) {
            throw new RefusedException("The stream's position was erased from " + Ledger.TABLE + " while it ran. A new"
                    + " run starts at the beginning, and adds any rows that are in a second time.");
        }
        note.accept("The server has lost commits that it had confirmed, as it can in a crash or a failover.");
        claim.stored = found;
        recount();
        claim.rewound = true;
    }

    /** A file's bookmark has no last row for a table that has no key. */
    private boolean mayAddRowsAgain(StreamOffset bookmark) {
        return job.mode() == Mode.APPEND
                || (bookmark.input().isKnown()
                        && bookmark.tables().stream().anyMatch(table -> table.lastRow() == null));
    }

    /** A server loses the latest commits first, so the last one that any partition still has holds the true counts. */
    void recount() {
        latest = claims.stream()
                .map(claim -> claim.stored.commit())
                .filter(this::isOwn)
                .max(Comparator.comparingLong(LastCommit::number))
                .orElse(LastCommit.none(run));
    }
}
