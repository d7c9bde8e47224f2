package io.lading.internal.write.sql;

import static io.lading.internal.server.Sql.quote;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.lading.internal.mapping.MergeRule;
import io.lading.internal.row.Row;
import io.lading.internal.row.RowLayout;
import io.lading.internal.server.Column;
import io.lading.internal.server.ColumnType;
import io.lading.internal.server.ServerFlavor;
import io.lading.internal.server.Session;
import io.lading.spi.Operation;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Refuses an event that would overwrite or delete a row which its source holds apart from its own. An event that comes
 * again can meet such a row too: one that later events wrote the first time. It passes if those are at hand, and will
 * write that very row again.
 */
final class KeyCollisionGuard {
    private static final String ALLOW = "--allow duplicate-keys";
    private static final int ROWS_PER_QUERY = 500;

    private final Session session;
    private final StrictExecutor strictly;
    private final WriteTarget destination;
    private final EventSequence events;
    private final MergeRule rule;

    private KeyCollisionGuard(Session session, WriteTarget destination, EventSequence events) {
        this.session = session;
        strictly = new StrictExecutor(session);
        this.destination = destination;
        this.events = events;
        rule = destination.rule();
    }

    /** Null where the server alone says which rows are one. */
    static @Nullable KeyCollisionGuard of(Session session, WriteTarget destination) {
        EventSequence events = destination.events();
        return events == null ? null : new KeyCollisionGuard(session, destination, events);
    }

    /** The SQL that a row of {@code t} which the server matched has a key that is spelled otherwise. */
    static String spelledOtherwise(WriteTarget destination, RowLayout shape, List<String> values) {
        return "NOT " + ExactValues.inAll("t.", shape, values, inexactKey(destination, shape));
    }

    /** The key's columns whose spelling has to be compared; none for a load. */
    static List<String> inexactKey(WriteTarget destination, RowLayout shape) {
        return destination.events() == null
                ? List.of()
                : shape.codecs().stream()
                        .map(codec -> codec.column())
                        .filter(column ->
                                destination.rule().key().contains(column.name()) && ExactValues.isInexact(column))
                        .map(Column::name)
                        .toList();
    }

    /** Asks for a smaller slice if any of its rows meets a key that is spelled otherwise. */
    void requireSameSpelling(Slice slice) {
        RowLayout shape = slice.shape();
        List<String> columns = inexactKey(destination, shape);
        for (int from = 0; from < slice.size() && !columns.isEmpty(); from += ROWS_PER_QUERY) {
            // Where no index helps, the list spares most rows of the table the long condition.
            StringJoiner listed = new StringJoiner(", ", "t." + quote(columns.get(0)) + " IN (", ")");
            StringJoiner any = new StringJoiner(" OR ", "(", ")");
            for (int index = from; index < Math.min(slice.size(), from + ROWS_PER_QUERY); index++) {
                List<String> values = shape.literals(slice.row(index));
                listed.add(values.get(shape.indexOf(columns.get(0))));
                any.add(collision(shape, values));
            }
            if (exists(listed + " AND " + any)) {
                throw SliceRefusedException.needsSmallerSlice();
            }
        }
    }

    /** For a slice of one row. If it may go on, the row that it meets gets its spelling of the key. */
    void admitSpelling(Slice slice) {
        RowLayout shape = slice.shape();
        List<String> columns = inexactKey(destination, shape);
        if (columns.isEmpty()) {
            return;
        }
        Row row = slice.row(0);
        List<String> values = shape.literals(row);
        String collision = collision(shape, values);
        if (!exists(collision)) {
            return;
        }
        if (!events.mayRespellKey(row.position()) && !isRemovedAndRestored(row, shape, columns)) {
            throw collationClash(columns.stream()
                    .filter(column -> exists(collision + " AND NOT " + ExactValues.in("t.", shape, values, column)))
                    .toList());
        }
        strictly.execute("UPDATE " + destination.aliased() + " SET "
                + columns.stream()
                        .map(column -> "t." + quote(column) + " = " + values.get(shape.indexOf(column)))
                        .collect(joining(", "))
                + " WHERE " + collision);
    }

    /** As {@link #admitSpelling}, for the key that a row moves from. It may have made a change of spelling before. */
    void admitOldKey(Slice oldKey, Slice row) {
        List<String> columns = inexactKey(destination, row.shape());
        if (!columns.isEmpty()
                && !exists(sameKey(oldKey.shape(), oldKey.shape().literals(oldKey.row(0))) + " AND "
                        + ExactValues.inAll("t.", row.shape(), row.shape().literals(row.row(0)), columns))) {
            admitSpelling(oldKey);
        }
    }

    /** For a slice of one row, whose move has found both its old key and its new one taken. */
    void admitMove(Slice slice) {
        if (!isWrittenAgain(slice)) {
            throw ServerErrorExplainer.keyCollision(
                    "Another row has the key that the event moves its row to",
                    "If a later event moves that row away, put that event first. If the source lets rows share this key,"
                            + " name a unique one with --key. To overwrite the row, give " + ALLOW + ".",
                    rule.key());
        }
    }

    /** For a slice of one row that the source calls new. */
    void admitNewRow(Slice slice) {
        RowLayout shape = slice.shape();
        boolean keyless = shape.operation() == Operation.ADD;
        if (!exists(sameKey(shape, shape.literals(slice.row(0)))) || (!keyless && isWrittenAgain(slice))) {
            return;
        }
        String all = "name all of the source's columns, as in --key " + String.join(",", shape.names());
        throw ServerErrorExplainer.keyCollision(
                keyless
                        ? "The source's table has no key, and this table's unique key takes no second row with these values"
                        : "The event inserts a row, but another row has its key, which nothing shows to be unique",
                (keyless ? "Drop that key, and " : "If the source's table has no key, ") + all
                        + ". To overwrite the row, give " + ALLOW + ".",
                rule.key());
    }

    /** Whether the table's row with this key is what this event writes, or a later one. */
    private boolean isWrittenAgain(Slice slice) {
        Row row = slice.row(0);
        return isInTable(row)
                || events.rowsAfter(row.position()).anyMatch(later -> later.compareKey(row) == 0 && isInTable(later));
    }

    /** Whether the events take this row's spelling of the key away again, and then write the row that the table has. */
    private boolean isRemovedAndRestored(Row row, RowLayout shape, List<String> columns) {
        boolean removed = removes(row);
        // Keys that differ in an accent sort apart, but a row's new key comes right after the removal of its old one.
        boolean followsRemoval = removed;
        for (Iterator<Row> rows = events.rowsAfter(row.position()).iterator(); rows.hasNext(); ) {
            Row later = rows.next();
            boolean hasKey = later.compareKey(row) == 0;
            removed |= hasKey && events.mayRespellKey(later.position());
            if (removed && (hasKey || followsRemoval) && isInTable(later, sameKey(shape, shape.literals(row)))) {
                return true;
            }
            followsRemoval = hasKey && removes(later) && isSpelledAlike(later, row, columns);
            removed |= followsRemoval;
        }
        return false;
    }

    private boolean isSpelledAlike(Row one, Row other, List<String> columns) {
        return columns.stream()
                .allMatch(column -> Objects.equals(
                        one.text(shapeOf(one).indexOf(column)),
                        other.text(shapeOf(other).indexOf(column))));
    }

    private boolean removes(Row row) {
        Operation operation = shapeOf(row).operation();
        return operation == Operation.DELETE || operation == Operation.DELETE_ONE || operation == Operation.MOVE;
    }

    /** A row that holds nothing but the key of a table with more columns proves nothing. */
    private boolean isInTable(Row row) {
        List<String> names = shapeOf(row).names();
        List<String> key = rule.keyInputs(destination.table());
        boolean telling = !key.containsAll(names)
                || destination.table().columns().stream()
                        .allMatch(
                                column -> key.contains(column.name()) || column.generated() || column.autoIncrement());
        return telling && isInTable(row, "TRUE");
    }

    private boolean isInTable(Row row, String condition) {
        if (removes(row)) {
            return false;
        }
        RowLayout shape = shapeOf(row);
        List<String> values = shape.literals(row);
        return exists(condition + " AND " + sameKey(shape, values) + " AND "
                + ExactValues.inAll("t.", shape, values, shape.names()));
    }

    private SliceRefusedException collationClash(List<String> columns) {
        Column column = requireNonNull(destination.table().column(columns.get(0)));
        ColumnType type = column.type();
        String exact = session.flavor() == ServerFlavor.MYSQL ? "utf8mb4_0900_bin" : "utf8mb4_nopad_bin";
        String fix = destination.table().definition().isView()
                ? "give the column the collation " + exact + "."
                : "run: ALTER TABLE " + quote(destination.name()) + " MODIFY " + quote(column.name()) + " " + type.sql()
                        + " CHARACTER SET utf8mb4 COLLATE " + exact
                        + destination
                                .table()
                                .definition()
                                .attributesOf(column)
                                .replaceFirst("^( CHARACTER SET \\w+)?( COLLATE \\w+)?", "")
                        + ";";
        return ServerErrorExplainer.keyCollision(
                "Another row's key is spelled otherwise, but the collation " + type.collation()
                        + " holds the two equal",
                "To keep such keys apart, " + fix + " To take them for one, give " + ALLOW + ".",
                columns);
    }

    private String collision(RowLayout shape, List<String> values) {
        return "(" + sameKey(shape, values) + " AND " + spelledOtherwise(destination, shape, values) + ")";
    }

    private String sameKey(RowLayout shape, List<String> values) {
        return new MatchSql(destination, rule, shape).sameKey(values);
    }

    private RowLayout shapeOf(Row row) {
        return destination.shapes().get(row.shape());
    }

    private boolean exists(String condition) {
        return strictly.any("SELECT 1 FROM " + destination.aliased() + " WHERE " + condition + " LIMIT 1");
    }
}
