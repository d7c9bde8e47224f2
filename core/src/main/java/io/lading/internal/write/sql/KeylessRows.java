package io.lading.internal.write.sql;

import static io.lading.internal.server.Sql.quote;
import static java.util.stream.Collectors.joining;

import io.lading.Counts;
import io.lading.internal.row.Row;
import io.lading.internal.row.RowLayout;
import java.util.List;

/** Updates and deletes that touch just one of several equal rows, for a source with no key. */
record KeylessRows(StrictExecutor strictly, WriteTarget destination) {
    Counts delete(Slice oldRows) {
        long deleted = 0;
        for (int index = 0; index < oldRows.size(); index++) {
            deleted += strictly.execute(
                    "DELETE FROM " + quote(destination.name()) + oneLike(oldRows.row(index), oldRows.shape()));
        }
        return new Counts(0, 0, deleted, oldRows.size() - deleted, 0);
    }

    /** Both are slices of one row. False if there is no such old row. */
    boolean update(Slice oldRow, Slice row) {
        List<String> values = row.shape().literals(row.row(0));
        String assignments = row.shape().names().stream()
                .map(name -> quote(name) + " = " + values.get(row.shape().indexOf(name)))
                .collect(joining(", "));
        return strictly.execute("UPDATE " + quote(destination.name()) + " SET " + assignments
                        + oneLike(oldRow.row(0), oldRow.shape()))
                > 0;
    }

    /** The clauses that pick, of the rows with the key, one that has most of the other values too. */
    private String oneLike(Row row, RowLayout shape) {
        List<String> values = shape.literals(row);
        List<String> key = destination.rule().keyInputs(destination.table());
        // The plain comparison lets an index find the rows.
        String found = key.stream()
                .map(column -> quote(column) + " <=> " + values.get(shape.indexOf(column)))
                .collect(joining(" AND "));
        String likeness = shape.names().stream()
                .filter(column -> !key.contains(column))
                .map(column -> ExactValues.in("", shape, values, column))
                .collect(joining(" + "));
        return " WHERE " + found + " AND " + ExactValues.inAll("", shape, values, key)
                + (likeness.isEmpty() ? "" : " ORDER BY " + likeness + " DESC") + " LIMIT 1";
    }
}
