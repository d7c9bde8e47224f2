package io.lading.internal.job;

import io.lading.WrongCallException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a job that comes from Sqoop may need beyond the other settings.
 *
 * @param text for the formats {@code sqoop} and {@code sqoop-direct}
 * @param recursive whether those formats enter subfolders
 * @param hadoopSettings settings of the HDFS client, over those that it finds by itself
 * @param procedure called with each row, in place of a table
 * @param stagingTable a table that must be empty, though no row passes through it
 * @param clearsStagingTable whether that table may have rows, and is emptied once the load is done
 */
public record SqoopSettings(
        Text text,
        boolean recursive,

        Map<String, String> hadoopSettings,
        @Nullable String procedure,
        @Nullable String stagingTable,
        boolean clearsStagingTable) {
    /**
     * How Sqoop's text is read, beyond its delimiter, quote and escape.
     *
     * @param lineTerminator ends a row, as a line break also does
     * @param nullString NULL in a text column; null for the word {@code null}
     * @param nullNonString the same for any other column
     * @param javaTypes by column; {@code String} makes a field follow the rules for text columns
     */
    public record Text(
            @Nullable String lineTerminator,
            boolean quoteRequired,
            @Nullable String nullString,
            @Nullable String nullNonString,
            Map<String, String> javaTypes) {
        public static final Text DEFAULTS = new Text(null, false, null, null, Map.of());

        public Text {
            if (lineTerminator != null && !lineTerminator.matches("[^\\r\\n]")) {
                throw new WrongCallException("--line-terminator takes one character other than a line break.");
            }
            javaTypes = Map.copyOf(javaTypes);
        }
    }

    public SqoopSettings {
        if (clearsStagingTable && stagingTable == null) {
            throw new WrongCallException("--clear-staging-table needs --staging-table.");
        }
        hadoopSettings = Map.copyOf(hadoopSettings);
    }
}
