package io.lading;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a load of several tables ended.
 *
 * @param bills one for each table that was started, in order; only the last can have failed
 * @param stoppedAt the table that failed, or that differs from its input; null if all are loaded
 * @param notStarted the tables after that one
 * @param notes sentences on the files that were skipped
 */
public record MultiTableBill(
        String server,
        List<Bill> bills,
        @Nullable String stoppedAt,
        List<String> notStarted,
        List<Message> notes,
        Duration elapsed) {
    /** The sum of the tables' counts. */
    public Counts counts() {
        return bills.stream().map(Bill::counts).reduce(Counts.ZERO, Counts::plus);
    }

    /** The rows that {@code sync} or {@code overwrite} took out of all the tables. */
    public long removed() {
        return bills.stream().mapToLong(Bill::removed).sum();
    }

    /** The sum of the tables' {@link Bill#cascaded}. */
    public long cascaded() {
        return bills.stream().mapToLong(Bill::cascaded).sum();
    }
}
