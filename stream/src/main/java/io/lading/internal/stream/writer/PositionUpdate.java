package io.lading.internal.stream.writer;

import static java.util.Objects.requireNonNull;

import io.lading.internal.row.Row;
import io.lading.internal.server.Session;
import io.lading.internal.stream.offset.StreamOffset;
import io.lading.internal.stream.offset.WrittenTable;
import io.lading.stream.EventPosition;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/** Gathers the events of one transaction, and gives the bookmarks that commit with them. */
final class PositionUpdate {
    private final EventBatch batch;
    private final Map<PartitionLease, EventPosition> lastEvents = new LinkedHashMap<>();
    private final Map<PartitionLease, Map<TableBinding, Rows>> written = new HashMap<>();

    /** What one partition has sent to one table. */
    private static final class Rows {
        long count;
        int last = -1;
    }

    PositionUpdate(EventBatch batch) {
        this.batch = batch;
    }

    void add(EventBatch.Entry entry, boolean rejected) {
        lastEvents.put(entry.claim(), entry.origin());
        TableBinding fit = entry.fit();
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
    Map<PartitionLease, StreamOffset> bookmarks(Session session, LostRowsCheck check) {
        long millis = check.nextMillis();
        Map<TableBinding, Integer> lastRows = new HashMap<>();
        written.values().forEach(tables -> tables.forEach((fit, rows) -> lastRows.merge(fit, rows.last, Math::max)));
        Map<TableBinding, WrittenTable> tables = new HashMap<>();
        lastRows.forEach((fit, last) -> tables.put(
                fit, check.describe(session, fit, last < 0 ? null : batch.rows.get(last, new Row()), millis)));
        Map<PartitionLease, StreamOffset> bookmarks = new LinkedHashMap<>();
        lastEvents.forEach((claim, origin) -> {
            StreamOffset bookmark = claim.stored.at(origin.nextOffset(), origin.mark());
            for (Map.Entry<TableBinding, Rows> sent :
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
