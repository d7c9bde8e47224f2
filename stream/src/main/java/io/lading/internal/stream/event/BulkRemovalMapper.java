package io.lading.internal.stream.event;

import io.lading.Option;
import io.lading.internal.stream.event.TableRouter.SourceMatch;
import io.lading.internal.stream.options.StreamOptions;
import io.lading.stream.spi.BulkRemoval;
import io.lading.stream.spi.BulkRemoval.Mirroring;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the target tables that a source's truncate, drop or rename concerns, and whether emptying one mirrors it. */
record BulkRemovalMapper(StreamOptions options, TableRouter router, OnlineSchemaChanges onlineChanges) {
    BulkRemovalMapper(StreamOptions options, TableRouter router) {
        this(options, router, new OnlineSchemaChanges(options.format()));
    }

    BulkRemoval ofTruncate(SourceTable source, String topic) {
        String description = "truncate of " + source.fullName();
        String table = router.likelyTable(source, topic);
        if (table == null) {
            return new BulkRemoval(description, List.of(), filled -> true, List.of(), Mirroring.IMPOSSIBLE);
        }
        SourceMatch sourceMatch = router.sourceMatch(table, source);
        List<String> tables =
                sourceMatch == SourceMatch.ANOTHER && router.separatesSources() ? List.of() : List.of(table);
        return new BulkRemoval(description, tables, filled -> false, List.of(), mirroring(sourceMatch.mayBeOnlyThis()));
    }

    /** Null for a statement that takes no rows from the user's tables. */
    @Nullable
    BulkRemoval ofDdl(DdlRemoval ddl, String topic) {
        if (ddl.kind() == DdlRemoval.Kind.DATABASE) {
            String database = String.valueOf(ddl.sources().get(0).database());
            return new BulkRemoval(
                    ddl.description(),
                    router.tablesRoutedFrom(database),
                    router.mayBeRoutedFrom(database),
                    List.of(),
                    Mirroring.IMPOSSIBLE);
        }
        OnlineSchemaChanges.Effect effect = onlineChanges.effectOf(ddl);
        // Debezium gives schema changes a topic of their own, so a drop can arrive after the rows that followed it.
        boolean canEmpty = (ddl.kind() == DdlRemoval.Kind.DROP || ddl.kind() == DdlRemoval.Kind.CREATE)
                && (topic.isEmpty() || !options.format().isDebezium());
        List<String> tables = new ArrayList<>();
        for (SourceTable source : effect.emptied()) {
            String table = router.likelyTable(source, topic);
            if (table != null && router.sourceMatch(table, source) != SourceMatch.ANOTHER) {
                tables.add(table);
                // One table for all events would otherwise be emptied by the drop of any source table.
                canEmpty &= router.sourceMatch(table, source).mayBeOnlyThis() && router.isNamedAfter(table, source);
            }
        }
        tables.addAll(mirrorsOf(effect.replaced().stream(), topic));
        // Only --truncate can have emptied a mirror at the drop that came before such a rename.
        List<String> mustHoldRows = options.has(Option.TRUNCATE)
                ? mirrorsOf(Stream.concat(effect.replaced().stream(), effect.unannounced().stream()), topic)
                : List.of();
        if (effect.emptied().isEmpty() && tables.isEmpty() && mustHoldRows.isEmpty()) {
            return null;
        }
        return new BulkRemoval(ddl.description(), tables, filled -> false, mustHoldRows, mirroring(canEmpty));
    }

    private List<String> mirrorsOf(Stream<SourceTable> sources, String topic) {
        return sources.flatMap(source -> Stream.ofNullable(router.likelyTable(source, topic))
                        .filter(table -> switch (router.sourceMatch(table, source)) {
                            case THIS -> true;
                            case ANOTHER -> false;
                            case UNKNOWN, SEVERAL -> router.isNamedAfter(table, source);
                        }))
                .toList();
    }

    private Mirroring mirroring(boolean canEmpty) {
        return !canEmpty
                ? Mirroring.IMPOSSIBLE
                : options.has(Option.TRUNCATE) ? Mirroring.REQUESTED : Mirroring.POSSIBLE;
    }
}
