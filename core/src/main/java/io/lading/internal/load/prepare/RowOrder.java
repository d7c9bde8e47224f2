package io.lading.internal.load.prepare;

import java.util.List;

/**
 * The order in which a load writes its rows.
 *
 * @param sortKey empty for the input's own order
 * @param assumesNoDuplicates whether the load counts on the server refusing no row, and starts again in the input's order if it does
 */
public record RowOrder(List<String> sortKey, boolean assumesNoDuplicates) {
    public boolean isSorted() {
        return !sortKey.isEmpty();
    }
}
