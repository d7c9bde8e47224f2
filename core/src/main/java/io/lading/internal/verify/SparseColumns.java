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
    private final CompareRequest question;
    private final RowLayouts shapes;
    private final NullKeyFilter hasKey;
    private final BitSet keylessShapes = new BitSet();

    public SparseColumns(CompareRequest question, RowLayouts shapes) {
        this.question = question;
        this.shapes = shapes;
        hasKey = new NullKeyFilter(question.table(), question.key(), shapes);
    }

    /** The same test, which also shows this object the rows that pass. */
    public Predicate<Row> watching(Predicate<Row> wanted) {
        return row -> {
            boolean passes = wanted.test(row);
            if (passes && isKeyless(row)) {
                keylessShapes.set(row.shape());
            }
            return passes;
        };
    }

    private boolean isKeyless(Row row) {
        return row.shape() != Row.REJECTED && (question.key().isEmpty() || !hasKey.test(row));
    }

    /** Those that some of the rows have, and some lack. */
    public List<String> columns() {
        return question.columns().stream()
                .filter(column -> !isInAll(column) && keylessShapes.stream().anyMatch(shape -> has(shape, column)))
                .toList();
    }

    /** Looks for the rows that have the column, by it and by the columns that all have. */
    public void compare(String column, Comparison comparison, Predicate<Row> wanted, DiffListener findings) {
        List<String> compared = question.columns().stream()
                .filter(other -> other.equals(column) || isInAll(other))
                .toList();
        comparison.run(
                new CompareRequest(question.table(), List.of(), compared, CompareRequest.Winner.EVERY, false, null),
                wanted.and(row -> isKeyless(row) && has(row.shape(), column)),
                findings);
    }

    private boolean isInAll(String column) {
        return keylessShapes.stream().allMatch(shape -> has(shape, column));
    }

    private boolean has(int shape, String column) {
        return shapes.get(shape).indexOf(column) >= 0;
    }
}
