package io.lading.internal.value;

import io.lading.internal.job.ValueSettings;
import io.lading.internal.server.Sql;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Options that are given by column name. */
public final class ColumnOptions {
    private ColumnOptions() {}

    /** The option for this column, ignoring case and outer spaces, or else the one for every column. */
    public static <T> @Nullable T find(Map<String, T> options, String column) {
        T exact = options.get(column);
        if (exact != null) {
            return exact;
        }
        for (Map.Entry<String, T> option : options.entrySet()) {
            if (Sql.sameName(option.getKey(), column)) {
                return option.getValue();
            }
        }
        return options.get(ValueSettings.EVERY_COLUMN);
    }
}
