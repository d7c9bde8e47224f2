package io.lading.internal.write.sql;

import static io.lading.internal.server.Sql.quote;
import static java.util.stream.Collectors.joining;

import io.lading.Counts;
import io.lading.internal.row.Row;
import io.lading.internal.row.RowLayout;
import java.util.List;

/** Updates and deletes that touch just one of several equal rows, for a source with no key. */
record KeylessRows(StrictExecutor executor, WriteTarget target) {
    Counts delete(Slice oldRows) {
        long deleted = 0;
        for (int index = 0; index < oldRows.size(); index++) {
            deleted += executor.execute(
                    "DELETE FROM " + quote(target.name()) + closestMatch(oldRows.row(index), oldRows.layout()));
        }
        return new Counts(0, 0, deleted, oldRows.size() - deleted, 0);
    }

    /** Both are slices of one row. False if there is no such old row. */
    boolean update(Slice oldRow, Slice row) {
        List<String> values = row.layout().literals(row.row(0));
        String assignments = row.layout().names().stream()
                .map(name -> quote(name) + " = " + values.get(row.layout().indexOf(name)))
                .collect(joining(", "));
        return executor.execute("UPDATE " + quote(target.name()) + " SET " + assignments
                        + closestMatch(oldRow.row(0), oldRow.layout()))
                > 0;
    }

    /** The clauses that pick, of the rows with the key, one that has most of the other values too. */
    private String closestMatch(Row row, RowLayout layout) {
        List<String> values = layout.literals(row);
        List<String> key = target.rule().keyInputs(target.table());
        // The plain comparison lets an index find the rows.
        String found = key.stream()
                .map(column -> quote(column) + " <=> " + values.get(layout.indexOf(column)))
                .collect(joining(" AND "));
        String equalColumns = layout.names().stream()
                .filter(column -> !key.contains(column))
                .map(column -> ExactValues.in("", layout, values, column))
                .collect(joining(" + "));
        return " WHERE " + found + " AND " + ExactValues.inAll("", layout, values, key)
                + (equalColumns.isEmpty() ? "" : " ORDER BY " + equalColumns + " DESC") + " LIMIT 1";
    }
}
