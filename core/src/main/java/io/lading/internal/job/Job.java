package io.lading.internal.job;

import io.lading.spi.ReadSettings;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Everything that describes one load.
 *
 * @param inputs files, folders, globs, or {@code -} for standard input
 * @param table the table's name; null takes the name of the single input file
 * @param label a name of the user's for the bill and the ledger
 */
public record Job(
        List<String> inputs,
        ServerAddress target,
        @Nullable String table,
        @Nullable String label,
        ReadSettings reading,
        ColumnSettings columns,
        ValueSettings values,
        WriteSettings writing,
        Tuning tuning,
        SqoopSettings sqoop) {
    public Job {
        inputs = List.copyOf(inputs);
    }
}
