package io.lading.stream.spi;

import java.util.List;
import java.util.function.Predicate;

/**
 * A statement at the source that took rows away without an event for each, such as TRUNCATE or DROP TABLE. It matters
 * only if a target table holds rows, which the writer finds out.
 *
 * @param description such as "truncate of shop.orders"
 * @param tables the target tables that it concerns
 * @param alsoConcerns which further ones it may concern, of those that the stream has filled
 * @param mustHoldRows the target tables whose sources were given rows by a rename, and which would be wrong if empty
 */
public record BulkRemoval(
        String description,
        List<String> tables,
        Predicate<String> alsoConcerns,
        List<String> mustHoldRows,
        Mirroring mirroring) {
    /** Whether emptying its one table would mirror it. */
    public enum Mirroring {
        /** It would, and {@code --truncate} asks for that. */
        REQUESTED,
        POSSIBLE,
        IMPOSSIBLE
    }
}
