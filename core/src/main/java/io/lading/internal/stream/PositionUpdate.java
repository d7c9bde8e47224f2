package io.lading.internal.stream;

import static java.util.Objects.requireNonNull;

import io.lading.internal.change.Origin;
import io.lading.internal.ledger.Bookmark;
import io.lading.internal.ledger.WrittenTable;
import io.lading.internal.row.Row;
import io.lading.internal.server.Session;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/** Gathers the events of one transaction, and gives the bookmarks that commit with them. */
final class PositionUpdate {
    private final Batch batch;
    private final Map<Claim, Origin> lastEvents = new LinkedHashMap<>();
    private final Map<Claim, Map<Fit, Rows>> written = new HashMap<>();

    /** What one partition has sent to one table. */
    private static final class Rows {
        long count;
        int last = -1;
    }

    PositionUpdate(Batch batch) {
        this.batch = batch;
    }

    void add(Batch.Entry entry, boolean rejected) {
        lastEvents.put(entry.claim(), entry.origin());
        Fit fit = entry.fit();
        if (fit != null) {
            Rows rows = written.computeIfAbsent(entry.claim(), claim -> new HashMap<>())
                    .computeIfAbsent(fit, first -> new Rows());
            if (entry.endRow() > entry.firstRow()) {
                rows.count += rejected ? 0 : entry.endRow() - entry.firstRow();
                rows.last = rejected && rows.last >= 0 ? rows.last : entry.endRow() - 1;
            }
        }
    }

    /** @param session has applied the events in its open transaction */
    Map<Claim, Bookmark> bookmarks(Session session, LostRowsCheck check) {
        long millis = check.nextMillis();
        Map<Fit, Integer> lastRows = new HashMap<>();
        written.values().forEach(tables -> tables.forEach((fit, rows) -> lastRows.merge(fit, rows.last, Math::max)));
        Map<Fit, WrittenTable> tables = new HashMap<>();
        lastRows.forEach((fit, last) -> tables.put(
                fit, check.describe(session, fit, last < 0 ? null : batch.rows.get(last, new Row()), millis)));
        Map<Claim, Bookmark> bookmarks = new LinkedHashMap<>();
        lastEvents.forEach((claim, origin) -> {
            Bookmark bookmark = claim.stored.at(origin.nextOffset(), origin.mark());
            for (Map.Entry<Fit, Rows> sent :
                    written.getOrDefault(claim, Map.of()).entrySet()) {
                WrittenTable now = requireNonNull(tables.get(sent.getKey()));
                bookmark = bookmark.with(check.withCount(
                        session, sent.getKey(), now, bookmark.table(now.name()), sent.getValue().count));
            }
            bookmarks.put(claim, bookmark);
        });
        return bookmarks;
    }
}
