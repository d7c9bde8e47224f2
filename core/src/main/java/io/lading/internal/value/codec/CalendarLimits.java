package io.lading.internal.value.codec;

import static java.util.Objects.requireNonNull;

import io.lading.internal.server.Queries;
import io.lading.internal.server.ServerVersion;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The dates that one server takes.
 *
 * @param zeroDates whether it takes 0000-00-00
 * @param zerosInDates whether it takes 2023-00-10
 * @param lastTimestamp the end of TIMESTAMP, in seconds since 1970
 */
record CalendarLimits(boolean zeroDates, boolean zerosInDates, long lastTimestamp) {
    static CalendarLimits read(Queries server) {
        List<@Nullable String> row =
                server.rows("SELECT @@global.sql_mode, VERSION()").get(0);
        String mode = requireNonNull(row.get(0));

        return new CalendarLimits(
                !mode.contains("NO_ZERO_DATE"),
                !mode.contains("NO_ZERO_IN_DATE"),
                ServerVersion.parse(requireNonNull(row.get(1))).lastTimestamp());
    }
}
