package io.lading.internal.verify;

import io.lading.internal.server.Table;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What to compare.
 *
 * @param key the columns that pair rows; if empty, rows pair by all of {@code columns}
 * @param columns the columns whose values must agree, the key's among them
 * @param wantsExtras whether table rows that pair with nothing are of interest; if not, they may go unread
 * @param newer for {@link Winner#NEWEST}
 */
public record CompareRequest(
        Table table,
        List<String> key,
        List<String> columns,
        Winner winner,
        boolean wantsExtras,
        @Nullable String newer) {
    /** Which of the input's rows with one key the table should hold. */
    public enum Winner {
        EVERY,
        FIRST,
        LAST,
        NEWEST
    }

    CompareRequest withoutKeyOr(Set<String> lacking) {
        List<String> left =
                columns.stream().filter(column -> !lacking.contains(column)).toList();
        return new CompareRequest(table, List.of(), left, winner, wantsExtras, newer);
    }
}
