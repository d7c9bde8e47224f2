package io.lading.internal.write.sql;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a slice's values go.
 *
 * @param columns one for each value
 * @param numberColumn a column for each row's index in the slice
 */
record InsertTarget(
        String table, List<String> columns, @Nullable String numberColumn, Duplicates duplicates) {
    /** What a statement does with a duplicate key. */
    enum Duplicates {
        REFUSE,
        IGNORE,
        REPLACE
    }
}
