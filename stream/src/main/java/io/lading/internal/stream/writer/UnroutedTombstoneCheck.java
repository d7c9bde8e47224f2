package io.lading.internal.stream.writer;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lading.internal.server.Column;
import io.lading.internal.server.Sql;
import io.lading.internal.server.Table;
import io.lading.internal.stream.offset.StreamOffset;
import io.lading.stream.EventPosition;
import io.lading.stream.spi.ChangeEvent;
import io.lading.stream.spi.RowImage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Settles a tombstone that names no table and follows no delete, as in a compacted topic. It is skipped only if none of
 * the stream's tables has a row with its key. One thread uses it.
 */
final class UnroutedTombstoneCheck {
    private final StreamJob job;
    private final ReconnectingSession link;
    private final Runnable drain;
    private final Supplier<List<StreamOffset>> bookmarks;
    private final Consumer<String> note;
    private final Set<String> tables = new TreeSet<>();
    private final Map<String, Optional<Table>> definitions = new HashMap<>();
    private String partition = "";

    /**
     * @param drain returns once the events before this one have committed
     * @param bookmarks those of all the stream's partitions
     */
    UnroutedTombstoneCheck(
            StreamJob job,
            ReconnectingSession link,
            Runnable drain,
            Supplier<List<StreamOffset>> bookmarks,
            Consumer<String> note) {
        this.job = job;
        this.link = link;
        this.drain = drain;
        this.bookmarks = bookmarks;
        this.note = note;
    }

    /** The event that takes the tombstone's place: a bad one, or one with no changes. */
    ChangeEvent resolve(RowImage key, EventPosition origin, PartitionLease claim) {
        drain.run();
        tables.addAll(claim.stored.filled());
        if (!claim.partition.equals(partition)) {
            bookmarks.get().forEach(bookmark -> tables.addAll(bookmark.filled()));
            partition = claim.partition;
        }
        for (String table : tables) {
            if (link.retryingOnce(() -> mayHaveRow(table, key))) {
                return ChangeEvent.bad(
                        origin,
                        new ChangeEvent.Fault(
                                null,
                                null,
                                "The event is a tombstone that names no table and follows no delete, and table " + table
                                        + " may have its row.",
                                "Stream each table's events apart with --table, or keep the row with --skip-tombstones."));
            }
        }
        note.accept("Tombstones that name no table are skipped where no table has a row with their key.");
        return ChangeEvent.skipped(origin);
    }

    private boolean mayHaveRow(String name, RowImage key) {
        Table table = definitions
                .computeIfAbsent(
                        name, first -> Optional.ofNullable(link.catalog().read(name)))
                .orElse(null);
        if (table == null) {
            return false;
        }
        List<String> columns = new ArrayList<>();
        StringBuilder query = new StringBuilder("SELECT 1 FROM " + Sql.quote(name) + " WHERE TRUE");
        for (int field = 0; field < key.fields().size(); field++) {
            String wanted =
                    Slots.columnName(job.columns(), key.fields().get(field).name());
            Column column = wanted == null ? null : table.column(wanted);
            if (column == null) {
                return false;
            }
            columns.add(column.name());
            // Other types are encoded in a message, so any row may be the one.
            if (column.type().isInteger()
                    || column.type().isText()
                    || column.type().name().equals("uuid")) {
                String text = new String(key.bytes(), key.start(field), key.end(field) - key.start(field), UTF_8);
                query.append(" AND " + Sql.quote(column.name()) + " = " + LastRows.literal(column.type(), text));
            }
        }
        // A table that is keyed by other columns only refers to the row, as a child does to its parent.
        boolean isItsKey = table.uniqueIndexes().isEmpty()
                || !job.columns().key().isEmpty()
                || table.uniqueIndexes().stream().anyMatch(index -> columns.containsAll(index.columns()));
        return isItsKey && link.session().exists(query.toString());
    }
}
