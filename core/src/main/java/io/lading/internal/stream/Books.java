package io.lading.internal.stream;

import io.lading.Counts;
import io.lading.Mode;
import io.lading.RefusedException;
import io.lading.internal.ledger.Bookmark;
import io.lading.internal.ledger.Bookmarks;
import io.lading.internal.ledger.Fingerprint;
import io.lading.internal.ledger.LastCommit;
import io.lading.internal.ledger.Ledger;
import io.lading.internal.server.Session;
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
final class Books {
    /** A partition's position may not move, so the transaction is undone. It is planned again after {@link #reconcile}. */
    static final class Overtaken extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Overtaken() {
            super(null, null, false, false);
        }
    }

    private record Commit(Map<Claim, Bookmark> bookmarks, LastCommit totals, Runnable afterwards) {}

    private final StreamJob job;
    private final boolean hasLedger;
    private final Collection<Claim> claims;
    private final Consumer<String> note;
    private final String run = Fingerprint.fresh();
    private volatile LastCommit latest = LastCommit.none(run);
    private volatile @Nullable Commit inDoubt;

    /** A lost commit's number is not given out again. */
    private long commitsSent;

    private long reconciledNanos = System.nanoTime();

    /** @param claims a view of the writer's latest claim on each partition */
    Books(StreamJob job, boolean hasLedger, Collection<Claim> claims, Consumer<String> note) {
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

    List<Claim> held() {
        return claims.stream().filter(Claim::isHeld).toList();
    }

    /** The positions of every stream into the database. With no ledger, those in memory, and any that may be in. */
    List<Bookmark> allBookmarks(Session session) {
        if (hasLedger) {
            return new Bookmarks(session, job.name()).ofAllStreams();
        }
        Commit commit = inDoubt;
        return Stream.concat(
                        claims.stream().map(claim -> claim.stored),
                        commit == null ? Stream.of() : commit.bookmarks().values().stream())
                .toList();
    }

    /** Stores the bookmarks in the session's open transaction, and commits it. */
    void commit(Session session, Map<Claim, Bookmark> bookmarks, Counts more, long removed, Runnable afterwards) {
        LastCommit totals = new LastCommit(run, ++commitsSent, counts().plus(more), latest.removed() + removed);
        Map<Claim, Bookmark> sent = new LinkedHashMap<>();
        bookmarks.forEach((claim, bookmark) -> sent.put(claim, bookmark.with(totals)));
        List<Bookmarks.Move> moves = sent.entrySet().stream()
                .map(move -> new Bookmarks.Move(move.getKey().stored, move.getValue()))
                .toList();
        boolean moved = !hasLedger || moves.isEmpty() || new Bookmarks(session, job.name()).move(moves);
        if (!moved || !sent.keySet().stream().allMatch(Claim::isHeld)) {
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
    void reconcile(Link link) {
        reconcile(link, link.takeReopened());
    }

    /** The same after a reconnect, and every few seconds besides: a proxy can fail over under an open connection. */
    void reconcileIfDue(Link link) {
        boolean reconnected = link.takeReopened();
        if (reconnected || System.nanoTime() - reconciledNanos >= Conveyor.IDLE_NANOS) {
            reconcile(link, reconnected);
        }
    }

    private void reconcile(Link link, boolean reconnected) {
        reconciledNanos = System.nanoTime();
        if (!hasLedger) {
            return;
        }
        if (reconnected) {
            // A replica can lag behind even the ledger's creation.
            Ledger.open(link.session(), link.grants(), "").create();
        }
        Bookmarks ledger = new Bookmarks(link.session(), job.name());
        settle(ledger);
        List<Claim> held = held();
        if (held.isEmpty()) {
            return;
        }
        Map<String, Bookmark> found =
                ledger.of(held.stream().map(claim -> claim.partition).toList());
        for (Claim claim : held) {
            if (!agrees(claim, found.getOrDefault(claim.partition, Bookmark.start(claim.partition)))) {
                adopt(claim, ledger.amend(claim.partition, now -> keepClaim(claim, now)), reconnected);
            }
        }
    }

    private void settle(Bookmarks ledger) {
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

    private static boolean agrees(Claim claim, Bookmark found) {
        return found.epoch() == claim.stored.epoch() && found.hasSamePosition(claim.stored);
    }

    /** If the server has lost only the claim, it is made again, and the events on their way go in. */
    private static Bookmark keepClaim(Claim claim, Bookmark found) {
        Bookmark expected = claim.stored;
        return claim.isHeld() && found.epoch() < expected.epoch() && found.hasSamePosition(expected) ? expected : found;
    }

    private void adopt(Claim claim, Bookmark found, boolean reconnected) {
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
    private boolean mayAddRowsAgain(Bookmark bookmark) {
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
