package io.lading;

import java.util.List;

/**
 * What a load would do.
 *
 * @param inputs a line for each input: its name, size and dialect
 * @param columns one for each column that the load fills
 * @param statements the DDL that the load would run
 * @param reasons sentences on why this strategy, and on what does not hold
 * @param badRows rows that the load would reject, as far as that can be found without writing
 * @param withinBudget whether {@code --max-rejects} allows that many
 */
public record Forecast(
        String server,
        String table,
        List<String> inputs,
        List<ColumnLine> columns,
        List<String> statements,
        String strategy,
        List<String> reasons,
        List<String> notes,
        long rows,
        long badRows,
        boolean withinBudget,
        List<Reject> firstRejects) {
    /** A column, its SQL type, and the field or constant that feeds it. */
    public record ColumnLine(String name, String type, String source) {}
}
