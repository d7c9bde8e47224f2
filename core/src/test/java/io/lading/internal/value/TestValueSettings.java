package io.lading.internal.value;

import io.lading.internal.job.ValueSettings;
import io.lading.internal.job.ValueSettings.BinaryText;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Map;

public final class TestValueSettings {
    private TestValueSettings() {}

    /** The settings for one option such as {@code --round} or {@code --null=NA}, or for none. */
    public static ValueSettings settings(String option) {
        String[] parts = option.split("=", 2);
        String name = parts[0];
        return new ValueSettings(
                name.equals("--null") ? List.of(parts[1]) : null,
                new ValueSettings.ColumnFormats(
                        name.equals("--date-format") ? Map.of(ValueSettings.EVERY_COLUMN, parts[1]) : Map.of(),
                        name.equals("--decimal-mark")
                                ? Map.of(ValueSettings.EVERY_COLUMN, parts[1].charAt(0))
                                : Map.of()),
                ZoneId.of(name.equals("--time-zone") ? parts[1] : "Z"),
                name.equals("--binary") ? BinaryText.valueOf(parts[1].toUpperCase(Locale.ROOT)) : BinaryText.RAW,
                name.equals("--round"),
                Map.of(),
                true);
    }
}
