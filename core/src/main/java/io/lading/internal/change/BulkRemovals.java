package io.lading.internal.change;

import io.lading.internal.change.BulkRemoval.Mirroring;
import io.lading.internal.change.Routes.Feed;
import java.util.ArrayList;
import java.util.List;

/** Finds the target tables that a source's truncate, drop or rename concerns, and whether emptying one mirrors it. */
record BulkRemovals(EventSettings settings, Routes routes) {
    BulkRemoval ofTruncate(Source source, String topic) {
        String description = "truncate of " + source.fullName();
        String table = routes.likelyTable(source, topic);
        if (table == null) {
            return new BulkRemoval(description, List.of(), filled -> true, Mirroring.IMPOSSIBLE);
        }
        Feed feed = routes.feed(table, source);
        List<String> tables = feed == Feed.ANOTHER && routes.keepsSourcesApart() ? List.of() : List.of(table);
        return new BulkRemoval(description, tables, filled -> false, mirroring(feed.mayBeOnlyThis()));
    }

    BulkRemoval ofDdl(DdlRemoval ddl, String topic) {
        if (ddl.kind() == DdlRemoval.Kind.DATABASE) {
            String database = String.valueOf(ddl.sources().get(0).database());
            return new BulkRemoval(
                    ddl.description(), routes.tablesFedBy(database), routes.mayBeFedBy(database), Mirroring.IMPOSSIBLE);
        }
        // Debezium gives schema changes a topic of their own, so a drop can arrive after the rows that followed it.
        boolean canEmpty = ddl.kind() == DdlRemoval.Kind.DROP
                && (topic.isEmpty() || !settings.format().isDebezium());
        List<String> tables = new ArrayList<>();
        for (Source source : ddl.sources()) {
            String table = routes.likelyTable(source, topic);
            if (table != null && routes.feed(table, source) != Feed.ANOTHER) {
                tables.add(table);
                // One table for all events would otherwise be emptied by the drop of any source table.
                canEmpty &= routes.feed(table, source).mayBeOnlyThis() && routes.isNamedAfter(table, source);
            }
        }
        return new BulkRemoval(ddl.description(), tables, filled -> false, mirroring(canEmpty));
    }

    private Mirroring mirroring(boolean canEmpty) {
        return !canEmpty ? Mirroring.IMPOSSIBLE : settings.truncates() ? Mirroring.REQUESTED : Mirroring.POSSIBLE;
    }
}
