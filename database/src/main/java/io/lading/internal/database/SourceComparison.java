package io.lading.internal.database;

import io.lading.LadingException;
import io.lading.Mode;
import io.lading.Verification;
import io.lading.database.SourceTable;
import io.lading.internal.database.server.TableName;
import io.lading.internal.write.table.DestinationTable;
import io.lading.spi.Source;
import io.lading.spi.SourcePart;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Compares every value of a source's tables with the target's. It writes nothing. */
final class SourceComparison {
    private final OpenJob job;
    private final Map<TableName, SourceTable> tables = new LinkedHashMap<>();

    SourceComparison(OpenJob job) {
        this.job = job;
        job.stages()
                .forEach(stage -> stage.tables()
                        .forEach(table -> tables.merge(job.nameOf(table), table, SourceComparison::joined)));
    }

    /** A script's later rows add to the earlier ones, unless it defines the table anew. */
    private static SourceTable joined(SourceTable earlier, SourceTable later) {
        if (!later.definition().isEmpty() || earlier.rows() == null) {
            return later;
        }
        List<SourcePart> parts = new ArrayList<>(TableRows.of(earlier).parts());
        parts.addAll(TableRows.of(later).parts());
        return new SourceTable(
                later.database(),
                later.name(),
                earlier.definition(),
                Source.of(parts),
                later.onDuplicate(),
                later.options());
    }

    List<TableName> tables() {
        return List.copyOf(tables.keySet());
    }

    /** Throws a {@link LadingException} if the table is missing, or lacks a column. */
    Verification compare(TableName name) {
        SourceTable table = Objects.requireNonNull(tables.get(name));
        Mode given = job.options().mode();
        Mode mode = given == null || given == Mode.APPEND || given.removesOtherRows() ? table.onDuplicate() : given;
        Verification found = job.lading()
                .verify(job.load(
                        table,
                        mode,
                        job.optionsFor(name.database(), job.options().forLoads()),
                        DestinationTable.NAMED));
        return new Verification(
                found.server(),
                job.label(name),
                found.rows(),
                found.missing(),
                found.extra(),
                found.different(),
                found.examples());
    }
}
