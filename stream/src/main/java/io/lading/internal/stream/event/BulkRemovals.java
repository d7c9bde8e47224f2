package io.lading.internal.stream.event;

import io.lading.internal.stream.event.Routes.Feed;
import io.lading.stream.spi.BulkRemoval;
import io.lading.stream.spi.BulkRemoval.Mirroring;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the target tables that a source's truncate, drop or rename concerns, and whether emptying one mirrors it. */
record BulkRemovals(EventSettings settings, Routes routes, OnlineSchemaChanges onlineChanges) {
    BulkRemovals(EventSettings settings, Routes routes) {
        this(settings, routes, new OnlineSchemaChanges(settings.format()));
    }

    BulkRemoval ofTruncate(SourceTable source, String topic) {
        String description = "truncate of " + source.fullName();
        String table = routes.likelyTable(source, topic);
        if (table == null) {
            return new BulkRemoval(description, List.of(), filled -> true, List.of(), Mirroring.IMPOSSIBLE);
        }
        Feed feed = routes.feed(table, source);
        List<String> tables = feed == Feed.ANOTHER && routes.keepsSourcesApart() ? List.of() : List.of(table);
        return new BulkRemoval(description, tables, filled -> false, List.of(), mirroring(feed.mayBeOnlyThis()));
    }

    /** Null for a statement that takes no rows from the user's tables. */
    @Nullable
    BulkRemoval ofDdl(DdlRemoval ddl, String topic) {
        if (ddl.kind() == DdlRemoval.Kind.DATABASE) {
            String database = String.valueOf(ddl.sources().get(0).database());
            return new BulkRemoval(
                    ddl.description(),
                    routes.tablesFedBy(database),
                    routes.mayBeFedBy(database),
                    List.of(),
                    Mirroring.IMPOSSIBLE);
        }
        OnlineSchemaChanges.Effect effect = onlineChanges.effectOf(ddl);
        // Debezium gives schema changes a topic of their own, so a drop can arrive after the rows that followed it.
        boolean canEmpty = (ddl.kind() == DdlRemoval.Kind.DROP || ddl.kind() == DdlRemoval.Kind.CREATE)
                && (topic.isEmpty() || !settings.format().isDebezium());
        List<String> tables = new ArrayList<>();
        for (SourceTable source : effect.losers()) {
            String table = routes.likelyTable(source, topic);
            if (table != null && routes.feed(table, source) != Feed.ANOTHER) {
                tables.add(table);
                // One table for all events would otherwise be emptied by the drop of any source table.
                canEmpty &= routes.feed(table, source).mayBeOnlyThis() && routes.isNamedAfter(table, source);
            }
        }
        tables.addAll(mirrorsOf(effect.replaced().stream(), topic));
        // Only --truncate can have emptied a mirror at the drop that came before such a rename.
        List<String> mustHoldRows = settings.truncates()
                ? mirrorsOf(Stream.concat(effect.replaced().stream(), effect.unannounced().stream()), topic)
                : List.of();
        if (effect.losers().isEmpty() && tables.isEmpty() && mustHoldRows.isEmpty()) {
            return null;
        }
        return new BulkRemoval(ddl.description(), tables, filled -> false, mustHoldRows, mirroring(canEmpty));
    }

    private List<String> mirrorsOf(Stream<SourceTable> sources, String topic) {
        return sources.flatMap(source -> Stream.ofNullable(routes.likelyTable(source, topic))
                        .filter(table -> switch (routes.feed(table, source)) {
                            case THIS -> true;
                            case ANOTHER -> false;
                            case UNKNOWN, SEVERAL -> routes.isNamedAfter(table, source);
                        }))
                .toList();
    }

    private Mirroring mirroring(boolean canEmpty) {
        return !canEmpty ? Mirroring.IMPOSSIBLE : settings.truncates() ? Mirroring.REQUESTED : Mirroring.POSSIBLE;
    }
}
