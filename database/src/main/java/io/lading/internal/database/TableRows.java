package io.lading.internal.database;

import io.lading.HistoryEntry;
import io.lading.Message;
import io.lading.database.SourceTable;
import io.lading.internal.load.SourceWithDestination;
import io.lading.internal.write.table.DestinationTable;
import io.lading.spi.DeclaredTable;
import io.lading.spi.Source;
import io.lading.spi.SourcePart;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A table's rows, perhaps none, which the history lists under the job's kind. */
record TableRows(Source rows, HistoryEntry.Kind historyKind, DestinationTable destination)
        implements SourceWithDestination {
    static Source of(SourceTable table) {
        Source rows = table.rows();
        return rows != null
                ? rows
                : Source.of(List.of(SourcePart.ofRows(table.name(), List.of(), "no rows", Collections::emptyIterator)));
    }

    @Override
    public List<SourcePart> parts() {
        return rows.parts();
    }

    @Override
    public List<Message> notes() {
        return rows.notes();
    }

    @Override
    public @Nullable DeclaredTable table() {
        return rows.table();
    }
}
