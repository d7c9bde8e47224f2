package io.lading;

import org.jspecify.annotations.Nullable;

/**
 * A table or a view of the database.
 *
 * @param engine null for a view
 * @param estimatedRows the server's estimate, or the count of a small table; null for a view
 */
public record TableSummary(
        String name,
        boolean isView,
        @Nullable String engine,
        @Nullable Long estimatedRows) {}
