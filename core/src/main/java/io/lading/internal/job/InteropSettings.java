package io.lading.internal.job;

import io.lading.Options;
import io.lading.spi.FormatRules;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a job needs to work with stored procedures, Hadoop and plug-ins.
 *
 * @param procedure called with each row, in place of a table
 * @param hadoopSettings settings of the HDFS client, over those that it finds by itself
 * @param plugInOptions the job's options for a format or a hook to read, without those that may hold a password
 */
public record InteropSettings(
        @Nullable String procedure,
        Map<String, String> hadoopSettings,
        FormatRules formatRules,
        Options plugInOptions) {
    public InteropSettings {
        hadoopSettings = Map.copyOf(hadoopSettings);
    }
}
