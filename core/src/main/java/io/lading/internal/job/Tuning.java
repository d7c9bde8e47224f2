package io.lading.internal.job;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Settings that change how a load runs, never its result. Zero leaves a number to Lading.
 *
 * @param threads connections that write, and threads that read
 * @param scanRows rows to sample for a new table's types; a later value that does not fit widens the column
 * @param memoryBytes memory for sorting
 * @param serverFile where the server reads the rows by itself; null to send them over the connection
 */
public record Tuning(
        int threads,
        ChunkLimit chunk,
        long scanRows,
        long memoryBytes,
        Path tempFolder,
        RateLimit rate,
        @Nullable Path serverFile) {
    /** The most that one chunk holds. */
    public record ChunkLimit(int bytes, int rows) {}

    /**
     * What slows a load down.
     *
     * @param maxRate rows per second
     * @param replicas servers whose lag pauses the load
     */
    public record RateLimit(long maxRate, List<ServerAddress> replicas, Duration maxLag) {
        public RateLimit {
            replicas = List.copyOf(replicas);
        }
    }

    public int chunkBytes() {
        return chunk.bytes;
    }

    public int chunkRows() {
        return chunk.rows;
    }

    public long maxRate() {
        return rate.maxRate;
    }

    public List<ServerAddress> replicas() {
        return rate.replicas;
    }

    public Duration maxLag() {
        return rate.maxLag;
    }
}
