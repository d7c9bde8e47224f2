package io.lading.internal.ledger;

import static java.util.Objects.requireNonNull;

import io.lading.internal.server.Session;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One stream's entries in the ledger. They belong to no one table, and stand under the empty name. */
public final class Bookmarks {
    private static final String STREAM = "stream:";

    private final Session session;
    private final Entries entries;
    private final String stream;
    private final String id;

    public Bookmarks(Session session, String stream) {
        this.session = session;
        this.stream = stream;
        entries = new Entries(session, "");
        id = Fingerprint.of(STREAM + stream);
    }

    /** Raises a partition's epoch, after which no earlier holder can commit. It waits for a commit under way. */
    public Bookmark takeOver(String partition) {
        session.execute("START TRANSACTION");
        session.execute("INSERT INTO " + Ledger.TABLE + " VALUES "
                + entries.values(
                        entry(partition), id, false, Bookmark.start(partition).body(stream))
                + " ON DUPLICATE KEY UPDATE changed_at = UTC_TIMESTAMP(6)");
        Bookmark taken = requireNonNull(settled(partition)).takenOver();
        session.execute(update(taken));
        session.execute("COMMIT");
        return taken;
    }

    /** Changes what is stored, if anything is, in a transaction of its own. */
    public void amend(String partition, UnaryOperator<Bookmark> change) {
        session.execute("START TRANSACTION");
        Bookmark stored = settled(partition);
        if (stored != null) {
            session.execute(update(change.apply(stored)));
        }
        session.execute("COMMIT");
    }

    /** What is stored once any commit under way has ended; null if the entry is gone. */
    public @Nullable Bookmark settled(String partition) {
        List<Entries.Entry> found = entries.read(isOf(partition) + " FOR UPDATE");
        return found.isEmpty() ? null : Bookmark.parse(found.get(0).body());
    }

    public List<Bookmark> all() {
        return entries.read(Entries.isOfLoad(id)).stream()
                .map(entry -> Bookmark.parse(entry.body()))
                .toList();
    }

    /** Stores bookmarks in the open transaction, and returns those whose partitions another writer has taken over. */
    public List<Bookmark> move(List<Bookmark> bookmarks) {
        int[] found = session.pipeline(bookmarks.stream()
                .map(bookmark -> update(bookmark) + " AND " + Entries.member("epoch") + " = '" + bookmark.epoch() + "'")
                .toList());
        return IntStream.range(0, found.length)
                .filter(index -> found[index] != 1)
                .mapToObj(bookmarks::get)
                .toList();
    }

    public void forget(String partition) {
        session.execute(entries.delete(isOf(partition)));
    }

    public void forgetAll() {
        session.execute(entries.delete(Entries.isOfLoad(id)));
    }

    private String update(Bookmark bookmark) {
        return entries.update(bookmark.body(stream), isOf(bookmark.partition()));
    }

    private String isOf(String partition) {
        return Entries.is(entry(partition), id);
    }

    private static String entry(String partition) {
        return STREAM + Fingerprint.of(partition);
    }
}
