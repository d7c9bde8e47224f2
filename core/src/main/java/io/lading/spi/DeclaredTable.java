package io.lading.spi;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What a {@link Source} declares for a new table. It has no effect on a table that exists.
 *
 * @param sqlTypes SQL types such as {@code DECIMAL(10,2)}, by column name; the other columns' types are inferred
 * @param primaryKey its columns in order; empty if the source declares none
 * @param indexes the columns of each plain index, in order
 */
public record DeclaredTable(Map<String, String> sqlTypes, List<String> primaryKey, List<List<String>> indexes) {
    /** Copies the collections, keeping their order. */
    public DeclaredTable {
        sqlTypes = Collections.unmodifiableMap(new LinkedHashMap<>(sqlTypes));
        primaryKey = List.copyOf(primaryKey);
        indexes = indexes.stream().map(List::copyOf).toList();
    }
}
