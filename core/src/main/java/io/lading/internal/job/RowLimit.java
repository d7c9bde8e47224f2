package io.lading.internal.job;

import java.math.BigDecimal;

/** How many rows may go wrong: a number, or a share of all. */
public record RowLimit(long rows, double percent) {
    public static final RowLimit NONE = new RowLimit(0, 0);
    public static final RowLimit ALL = new RowLimit(Long.MAX_VALUE, 0);

    /** The number of rows allowed out of {@code total}. */
    public long allowedOf(long total) {
        return Math.max(
                rows,
                BigDecimal.valueOf(percent)
                        .multiply(BigDecimal.valueOf(total))
                        .movePointLeft(2)
                        .longValue());
    }

    public boolean isShare() {
        return percent > 0;
    }

    public boolean allowsNone() {
        return rows == 0 && !isShare();
    }
}
