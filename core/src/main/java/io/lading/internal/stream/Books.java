package io.lading.internal.stream;

import io.lading.Counts;
import io.lading.internal.ledger.Bookmark;
import io.lading.internal.ledger.Bookmarks;
import io.lading.internal.server.Session;
import io.lading.internal.server.Sql;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** What a stream has committed: positions and counts. It alone ends the stream's transactions. */
final class Books {
    /** A partition was given up or taken over, so the transaction is undone, and is planned again without it. */
    static final class Overtaken extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Overtaken() {
            super(null, null, false, false);
        }
    }

    private record Commit(Map<Claim, Bookmark> bookmarks, Counts counts, Runnable afterwards) {}

    private final String stream;
    private final boolean hasLedger;
    private volatile Counts counts = Counts.ZERO;
    private final AtomicLong removed = new AtomicLong();
    private volatile @Nullable Commit inDoubt;

    Books(String stream, boolean hasLedger) {
        this.stream = stream;
        this.hasLedger = hasLedger;
    }

    boolean hasLedger() {
        return hasLedger;
    }

    Counts counts() {
        return counts;
    }

    long removed() {
        return removed.get();
    }

    void remove(long rows) {
        removed.addAndGet(rows);
    }

    /** Only a ledger keeps the answer, so without one the server is not asked. */
    boolean holdsRows(Session session, Fit fit) {
        return hasLedger && session.exists("SELECT 1 FROM " + Sql.quote(fit.table.name()));
    }

    /** Stores the bookmarks in the session's open transaction, and commits it. */
    void commit(Session session, Map<Claim, Bookmark> bookmarks, Counts more, Runnable afterwards) {
        if (hasLedger && !bookmarks.isEmpty()) {
            List<Bookmark> lost = new Bookmarks(session, stream).move(List.copyOf(bookmarks.values()));
            bookmarks.forEach((claim, bookmark) -> claim.fenced |= lost.contains(bookmark));
        }
        if (!bookmarks.keySet().stream().allMatch(Claim::isHeld)) {
            session.execute("ROLLBACK");
            throw new Overtaken();
        }
        Commit commit = new Commit(bookmarks, more, afterwards);
        inDoubt = commit;
        session.execute("COMMIT");
        enter(commit);
    }

    /** Finds out what became of a COMMIT whose answer was lost. With no ledger, its rows are written once more. */
    void settle(Session session) {
        Commit commit = inDoubt;
        if (commit != null && hasLedger) {
            Bookmarks ledger = new Bookmarks(session, stream);
            if (commit.bookmarks().entrySet().stream()
                    .anyMatch(sent -> sent.getValue().equals(ledger.settled(sent.getKey().partition)))) {
                enter(commit);
            }
        }
        inDoubt = null;
    }

    private void enter(Commit commit) {
        inDoubt = null;
        commit.bookmarks().forEach((claim, bookmark) -> claim.stored = bookmark);
        commit.afterwards().run();
        counts = counts.plus(commit.counts());
    }
}
