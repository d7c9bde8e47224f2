package io.lading.internal.ledger;

import io.lading.Counts;
import io.lading.RefusedException;
import io.lading.internal.server.ServerException;
import io.lading.internal.server.Session;

/**
 * The parts of a work table that other processes write. Each is entered in its rows' own transaction, so it counts
 * once however often it is tried, and only while the load's gate is open.
 */
public record ClusterPartLog(Session session, String table, String loadId) {
    private static final String GATE = "parts";
    private static final String PART = "part:";

    /** What some parts did, and the sum of their rows' hashes. */
    public record Written(Counts counts, long hash) {}

    public void open() {
        insert(GATE);
    }

    /**
     * Starts the part's transaction, once any other try at it has ended.
     *
     * @return false, with no transaction open, if such a try has committed
     */
    public boolean begin(int part) {
        while (true) {
            session.execute("START TRANSACTION");
            try {
                // The lock keeps the load from ending, and so another from taking the work table's name.
                if (session.rows("SELECT 1 FROM " + Ledger.TABLE + " WHERE "
                                + entries().isTable() + " AND " + LedgerEntries.is(GATE, loadId)
                                + " LOCK IN SHARE MODE")
                        .isEmpty()) {
                    throw new RefusedException("The server that it reached has no such load under way.");
                }
                insert(PART + part);
                return true;
            } catch (ServerException e) {
                if (e.code() != ServerException.DUPLICATE_KEY && !e.isLockConflict()) {
                    throw e;
                }
                session.execute("ROLLBACK");
                if (e.code() == ServerException.DUPLICATE_KEY) {
                    return false;
                }
            }
        }
    }

    public void commit(int part, Written written) {
        FlatJson body = new FlatJson()
                .put("inserted", written.counts().inserted())
                .put("updated", written.counts().updated())
                .put("skipped", written.counts().skipped())
                .put("hash", written.hash());
        session.execute(entries().update(body.toString(), LedgerEntries.is(PART + part, loadId)));
        session.execute("COMMIT");
    }

    /** Waits for the parts that are under way, admits no more, and adds up those that are in. */
    public Written close() {
        session.execute(entries().delete(LedgerEntries.is(GATE, loadId)));
        String parts = LedgerEntries.isOfLoad(loadId) + " AND entry LIKE '" + PART + "%'";
        Counts counts = Counts.ZERO;
        long hash = 0;
        for (LedgerEntries.Entry entry : entries().read(parts)) {
            FlatJson body = FlatJson.parse(entry.body());
            counts = counts.plus(
                    new Counts(body.number("inserted"), body.number("updated"), 0, body.number("skipped"), 0));
            hash += body.number("hash");
        }
        session.execute(entries().delete(parts));
        return new Written(counts, hash);
    }

    private void insert(String entry) {
        session.execute("INSERT INTO " + Ledger.TABLE + " VALUES " + entries().values(entry, loadId, false, "{}"));
    }

    private LedgerEntries entries() {
        return new LedgerEntries(session, session.facts().tableIdentity(table));
    }
}
