package io.lading.cluster;

import io.lading.internal.ledger.Fingerprint;
import io.lading.internal.ledger.FlatJson;
import io.lading.internal.ledger.Ledger;
import io.lading.internal.ledger.LedgerEntries;
import io.lading.internal.server.Session;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The ledger's entry for how far a streaming query has come in one table. Unlike its epochs' loads, it is never
 * pruned.
 */
final class QueryProgress {
    private static final String QUERY = "query:";

    /** What the table held after an epoch. The constants' names are stored. */
    enum TableContent {
        MISSING,
        EMPTY,
        FILLED
    }

    /**
     * The stored value.
     *
     * @param nextEpoch the first that is not in
     * @param lastRows how many rows the epoch before it had; -1 if that is not known
     */
    record Entry(long nextEpoch, long lastRows, TableContent table) {}

    private final Session session;
    private final LedgerEntries entries;
    private final String query;
    private final String table;
    private final String entry;
    private final String id;

    /** The ledger's table must exist. */
    QueryProgress(Session session, String query, String table) {
        this.session = session;
        this.query = query;
        this.table = table;
        entries = new LedgerEntries(session, "");
        entry = QUERY + Fingerprint.of(session.facts().tableIdentity(table));
        id = Fingerprint.of(QUERY + query);
    }

    @Nullable
    Entry read() {
        List<LedgerEntries.Entry> found = entries.read(LedgerEntries.is(entry, id));
        if (found.isEmpty()) {
            return null;
        }
        FlatJson json = FlatJson.parse(found.get(0).body());
        return new Entry(json.number("next_epoch"), json.number("last_rows"), TableContent.valueOf(json.text("left")));
    }

    void write(Entry progress) {
        String body = new FlatJson()
                .put("query", query)
                .put("table", table)
                .put("next_epoch", progress.nextEpoch())
                .put("last_rows", progress.lastRows())
                .put("left", progress.table().name())
                .toString();
        session.execute("REPLACE INTO " + Ledger.TABLE + " VALUES " + entries.values(entry, id, false, body));
    }
}
