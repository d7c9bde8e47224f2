package io.lading.internal.stream.offset;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.lading.internal.ledger.Fingerprint;
import io.lading.internal.ledger.FlatJson;
import io.lading.internal.ledger.Ledger;
import io.lading.internal.ledger.LedgerEntries;
import io.lading.internal.ledger.LedgerEntries.Entry;
import io.lading.internal.server.Session;
import io.lading.internal.server.Sql;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The ledger's list of the tables in which a stream may have left orphans. Each run has entries of its own, so that
 * writers side by side do not wait for each other.
 */
public final class UncheckedTableStore {
    private static final String UNCHECKED = "unchecked:";

    private final Session session;
    private final LedgerEntries entries;
    private final String id;

    public UncheckedTableStore(Session session, String stream) {
        this.session = session;
        entries = new LedgerEntries(session, "");
        id = Fingerprint.of(UNCHECKED + stream);
    }

    /** Lists tables, in the transaction that has put their checks off. Each call leaves another body. */
    public void add(String run, Collection<String> tables) {
        for (String table : tables) {
            String body = new FlatJson()
                    .put("table", table)
                    .put("write", Fingerprint.fresh())
                    .toString();
            session.execute("INSERT INTO " + Ledger.TABLE + " VALUES "
                    + entries.values(UNCHECKED + Fingerprint.of(run + table), id, false, body)
                    + " ON DUPLICATE KEY UPDATE changed_at = UTC_TIMESTAMP(6), body = " + Sql.literal(body));
        }
    }

    public Map<String, List<Entry>> byTable() {
        return entries.read(LedgerEntries.isOfLoad(id)).stream()
                .collect(groupingBy(entry -> FlatJson.parse(entry.body()).text("table"), TreeMap::new, toList()));
    }

    /** Removes an entry that was read before its table was proven, unless its writer has put off a check since. */
    public void remove(Entry entry) {
        session.execute(
                entries.delete(LedgerEntries.is(entry.name(), id) + " AND body = " + Sql.literal(entry.body())));
    }
}
