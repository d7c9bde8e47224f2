package io.lading;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a load ended. The counts are what the server confirmed and still holds, over all runs of the load.
 *
 * @param table empty if the load failed before the table was known
 * @param removed rows that {@code sync} or {@code overwrite} took out; no input rows
 * @param strategy a few words; empty if the load failed before it was planned
 * @param notes sentences on what was detected, repaired, passed over or rounded
 * @param firstRejects the first few rejects
 * @param verification the comparison that {@code --verify} asked for
 * @param profile null unless this run read the input and finished the load
 */
public record Bill(
        Status status,
        String server,
        String table,
        @Nullable String label,
        Counts counts,
        long removed,
        Duration elapsed,
        String strategy,
        List<String> notes,
        List<Reject> firstRejects,
        @Nullable RejectsFolder rejects,
        @Nullable Verification verification,
        @Nullable LadingException failure,
        @Nullable Profile profile) {
    /** Whether {@code --verify} found that the table differs from the input. */
    public boolean differs() {
        return verification != null && !verification.matches();
    }

    /** The same bill with another profile, or with none of the columns' values. */
    public Bill withProfile(@Nullable Profile other) {
        return new Bill(
                status,
                server,
                table,
                label,
                counts,
                removed,
                elapsed,
                strategy,
                notes,
                firstRejects,
                rejects,
                verification,
                failure,
                other);
    }

    /** How it ended. */
    public enum Status {
        DONE,
        ALREADY_LOADED,
        FAILED
    }

    /**
     * Where the rejected rows are, in UTF-8.
     *
     * @param options the value by option name, such as {@code --delimiter}, that reads them as the load read its
     *     input; a flag has an empty list, and a repeated option several values
     */
    public record RejectsFolder(Path path, Map<String, List<String>> options) {}
}
