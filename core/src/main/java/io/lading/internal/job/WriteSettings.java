package io.lading.internal.job;

import io.lading.Mode;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the rows do to the table.
 *
 * @param newer the column that must be greater in the input for a row to update
 * @param slice {@code --where}: the value, by column, of the rows that {@code overwrite} and {@code sync} work on
 * @param allowed risks that the user says are meant
 * @param rejectsFolder null for a new folder under {@code lading-rejects}
 * @param create whether a missing table is created
 * @param swaps whether a work table may be renamed into the table's place
 * @param loadId a scheduler's own name for the load, in place of the input's content
 * @param verify whether the table is compared with the input afterwards
 * @param evolve whether columns are added and widened as the input needs
 * @param report whether the profile also gets histograms and commonest values
 */
public record WriteSettings(
        Mode mode,
        @Nullable String newer,
        Map<String, String> slice,
        RowLimit maxRejects,
        RowLimit maxRemoved,
        Set<Risk> allowed,
        @Nullable Path rejectsFolder,
        boolean create,
        boolean atomic,
        boolean swaps,
        Repeat repeat,
        @Nullable String loadId,
        boolean verify,
        boolean evolve,
        boolean report) {
    /** What a load refuses unless it is meant. */
    public enum Risk {
        EMPTY_INPUT,
        REJECTS_INPUT,
        DUPLICATE_KEYS,
        CASCADE,
        /** In any mode: {@code --skip-footer} leaves out a line that reads as a row. */
        FOOTER_ROWS,
        /** A pipe ends in mid-line, or a file among the inputs is still being written. */
        PARTIAL_INPUT,
        /** In any mode: files with no field in common go into one table. */
        UNRELATED_FILES
    }

    /** Whether input that was loaded before is loaded once more. An unfinished load carries on if it can, regardless. */
    public enum Repeat {
        NEVER,
        IF_FINISHED,
        /** Also from its start, if an unfinished load of it cannot carry on. */
        ALWAYS
    }

    public boolean again() {
        return repeat != Repeat.NEVER;
    }

    public WriteSettings {
        slice = Collections.unmodifiableMap(new LinkedHashMap<>(slice));
        allowed = Set.copyOf(allowed);
    }
}
