package io.lading.internal.load.prepare;

import io.lading.internal.job.RowLimit;
import io.lading.internal.rejects.RejectedRow;
import io.lading.internal.rejects.TooManyRejects;
import io.lading.internal.row.RowEncoding;
import java.util.BitSet;
import java.util.List;

/**
 * What a pass over every row found.
 *
 * @param badRows those that Lading itself refuses; the server may refuse more
 * @param firstRejects up to {@link #MAX_KEPT_REJECTS} of them
 * @param layouts the numbers of the layouts that the good rows have
 */
public record RowCheck(long rows, long badRows, List<RejectedRow> firstRejects, BitSet layouts) {
    public static final int MAX_KEPT_REJECTS = 1000;

    public long goodRows() {
        return rows - badRows;
    }

    /** Throws {@link TooManyRejects} if more rows are bad than the limit allows. */
    public RowCheck requireWithin(RowLimit maxRejects) {
        if (badRows > maxRejects.allowedOf(rows)) {
            throw new TooManyRejects(firstRejects, badRows);
        }
        return this;
    }

    /** Whether every row has every column. Sorting would scatter other rows, each into a statement of its own. */
    public boolean hasOneLayout(RowEncoding encoding) {
        return layouts.cardinality() <= 1
                && layouts.stream()
                        .allMatch(layout -> encoding.layouts()
                                .get(layout)
                                .has(encoding.input().columns()));
    }
}
