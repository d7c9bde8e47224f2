package io.lading.internal.compat.sqoop;

import io.lading.Bill;
import io.lading.Counts;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The log lines that scripts look for. Unlike Sqoop's, they count only the records that the server confirmed. */
record ExportLogLines(@Nullable String stagingTable) implements Function<Bill, List<String>> {
    @Override
    public List<String> apply(Bill bill) {
        if (bill.failure() != null) {
            return List.of(logged("ERROR", "Export job failed!"));
        }
        if (bill.differs()) {
            return List.of(logged("ERROR", "Validation failed: the table differs from the input."));
        }
        Counts counts = bill.counts();
        long stored = counts.inserted() + counts.updated();
        List<String> lines = new ArrayList<>();
        if (counts.skipped() > 0) {
            lines.add(logged(
                    "WARN",
                    counts.skipped() + " of " + counts.read()
                            + " records matched no row, or gave way to a later one."));
        }
        if (stagingTable != null) {
            lines.add(logged(
                    "INFO", "Migrated " + stored + " records from `" + stagingTable + "` to `" + bill.table() + "`"));
        }
        if (bill.verification() != null) {
            lines.add(logged("INFO", "Data successfully validated"));
        }
        lines.add(logged("INFO", "Exported " + stored + " records."));
        return lines;
    }

    private static String logged(String level, String message) {
        return DateTimeFormatter.ofPattern("yy/MM/dd HH:mm:ss", Locale.ROOT).format(ZonedDateTime.now(ZoneOffset.UTC))
                + " " + level + " mapreduce.ExportJobBase: " + message;
    }
}
