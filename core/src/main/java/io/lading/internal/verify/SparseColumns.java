package io.lading.internal.verify;

import io.lading.internal.row.Row;
import io.lading.internal.row.RowLayouts;
import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;

/**
 * Watches for rows that have no key and lack columns that others have. Such rows pair by the columns that they all
 * have, so each further column takes a comparison of its own.
 */
public final class SparseColumns {
    private final CompareRequest request;
    private final RowLayouts layouts;
    private final NullKeyFilter hasKey;
    private final BitSet keylessLayouts = new BitSet();

    public SparseColumns(CompareRequest request, RowLayouts layouts) {
        this.request = request;
        this.layouts = layouts;
        hasKey = new NullKeyFilter(request.table(), request.key(), layouts);
    }

    /** Wraps a filter, and records the layouts of the keyless rows that pass it. */
    public Predicate<Row> watching(Predicate<Row> wanted) {
        return row -> {
            boolean passes = wanted.test(row);
            if (passes && isKeyless(row)) {
                keylessLayouts.set(row.layout());
            }
            return passes;
        };
    }

    private boolean isKeyless(Row row) {
        return row.layout() != Row.REJECTED && (request.key().isEmpty() || !hasKey.test(row));
    }

    /** Those that some of the rows have, and some lack. */
    public List<String> columns() {
        return request.columns().stream()
                .filter(column -> !isInAll(column) && keylessLayouts.stream().anyMatch(layout -> has(layout, column)))
                .toList();
    }

    /** Looks for the rows that have the column, by it and by the columns that all have. */
    public void compare(String column, TableComparison comparison, Predicate<Row> wanted, DiffListener diffs) {
        List<String> compared = request.columns().stream()
                .filter(other -> other.equals(column) || isInAll(other))
                .toList();
        comparison.run(
                new CompareRequest(
                        request.table(),
                        List.of(),
                        compared,
                        CompareRequest.Winner.EVERY,
                        CompareRequest.ExtraRows.IGNORED,
                        null),
                wanted.and(row -> isKeyless(row) && has(row.layout(), column)),
                diffs);
    }

    private boolean isInAll(String column) {
        return keylessLayouts.stream().allMatch(layout -> has(layout, column));
    }

    private boolean has(int layout, String column) {
        return layouts.get(layout).indexOf(column) >= 0;
    }
}
