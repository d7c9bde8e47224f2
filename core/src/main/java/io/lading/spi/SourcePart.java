package io.lading.spi;

import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One file of a {@link Source}, or its like. A load reads a part several times: to infer types, to check the values
 * and to write them. Every read must give the same rows in the same order, unless the part says that it
 * {@linkplain #canBeReadAgain cannot be read again}. Any thread may call any method.
 */
public interface SourcePart {
    /** The name that messages and rejects show. */
    String name();

    /** The name that it lends the table when the job names none; null if it has none to lend. */
    default @Nullable String tableName() {
        return null;
    }

    /** Where it is, whatever the working folder; null if another process could not find it. */
    default @Nullable String address() {
        return null;
    }

    /** Fields that all its rows share, as {@code key=value} folders give them, outermost first. NULL is null. */
    default Map<String, @Nullable String> partition() {
        return Map.of();
    }

    /** The absolute folder that holds it; null unless it lies on this machine. */
    default @Nullable Path folder() {
        return null;
    }

    /** Its size in bytes. It may be an estimate, but must be the same whenever the fingerprint is. */
    long size();

    /**
     * Its identity, which differs whenever its rows do. By it the ledger knows a load that is to be resumed or that
     * is already done.
     */
    String fingerprint();

    /** If not, the load reads it once into the scratch folder, and works on that copy. */
    default boolean canBeReadAgain() {
        return true;
    }

    /** Finds out its fields. A load may call this more than once. */
    RowReader open(ReadRequest request);
}
