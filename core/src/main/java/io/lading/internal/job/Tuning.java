package io.lading.internal.job;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Settings that change how a load runs, never its result. Zero leaves a number to Lading.
 *
 * @param threads connections that write, and threads that read
 * @param scanRows rows to sample for a new table's types; a later misfit widens the column
 * @param memoryBytes memory for sorting
 * @param maxRate rows per second
 * @param replicas servers whose lag pauses the load
 * @param serverFile where the server reads the rows by itself; null to send them over the connection
 */
public record Tuning(
        int threads,
        int chunkBytes,
        int chunkRows,
        long scanRows,
        long memoryBytes,
        Path tempFolder,
        long maxRate,
        List<ServerAddress> replicas,
        Duration maxLag,
        @Nullable Path serverFile) {
    public Tuning {
        replicas = List.copyOf(replicas);
    }
}
