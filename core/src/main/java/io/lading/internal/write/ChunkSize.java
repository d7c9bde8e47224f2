package io.lading.internal.write;

import java.time.Duration;

/**
 * How large the next chunk is. In a table that others use, that follows from how long the chunks before it held their
 * locks, which should be about a second on a fast server and a slow one alike. Safe for use by several threads.
 */
public final class ChunkSize {
    /** The first chunks are small, so that the server has work while the JVM is still warming up. */
    private static final int FIRST_FIXED_BYTES = 256 << 10;

    /** The first adaptive chunk is this small, so that its time shows what any chunk costs. */
    private static final int MIN_ADAPTIVE_BYTES = 32 << 10;

    /** On a long link, a smaller chunk spends most of its time on round trips. */
    private static final int MIN_FAR_BYTES = 1 << 20;

    private static final int MAX_GROWTH = 4;
    private static final Duration WANTED_TIME = Duration.ofSeconds(1);

    /**
     * Round trips and the commit take their time whatever the size. Shrinking cannot save that, so a chunk may also take
     * this many times as long as the quickest did.
     */
    private static final int OVERHEAD_ALLOWANCE = 4;

    private final int minBytes;
    private final int maxBytes;
    private final boolean adaptive;
    private int bytes;
    private long quickestNanos = Long.MAX_VALUE;

    // Sums in which each chunk counts twice as much as the one before it.
    private long recentBytes;
    private long recentNanos;

    private ChunkSize(int minBytes, int maxBytes, boolean adaptive) {
        this.minBytes = Math.min(minBytes, maxBytes);
        this.maxBytes = maxBytes;
        this.adaptive = adaptive;
        bytes = Math.min(maxBytes, adaptive ? MIN_ADAPTIVE_BYTES : minBytes);
    }

    /** Grows to {@code bytes} however long the chunks take. */
    public static ChunkSize fixed(int bytes) {
        return new ChunkSize(FIRST_FIXED_BYTES, bytes, false);
    }

    public static ChunkSize adaptive(int maxBytes, boolean serverIsFar) {
        return new ChunkSize(serverIsFar ? MIN_FAR_BYTES : MIN_ADAPTIVE_BYTES, maxBytes, true);
    }

    /** Adaptive with no lower bound, so that {@link #shrinkTo} can bring a chunk down to one row. */
    public static ChunkSize adaptiveFromOneRow(int maxBytes) {
        return new ChunkSize(1, maxBytes, true);
    }

    public int maxBytes() {
        return maxBytes;
    }

    public synchronized int next() {
        int next = bytes;
        bytes = adaptive ? Math.max(minBytes, bytes) : (int) Math.min(maxBytes, bytes * 3L / 2);
        return next;
    }

    /** A chunk was undone after so many bytes. Small chunks keep that cheap where it happens often. */
    public synchronized void shrinkTo(long goodBytes) {
        bytes = (int) Math.max(minBytes, Math.min(bytes, goodBytes));
    }

    /** Reports how long a chunk held its locks. */
    public synchronized void took(int chunkBytes, Duration time) {
        if (adaptive) {
            quickestNanos = Math.min(quickestNanos, time.toNanos());
            recentBytes = recentBytes / 2 + chunkBytes;
            recentNanos = recentNanos / 2 + time.toNanos();
            long wantedNanos = WANTED_TIME.toNanos() + OVERHEAD_ALLOWANCE * quickestNanos;
            double fitting =
                    Math.min((double) recentBytes * wantedNanos / recentNanos, (double) MAX_GROWTH * chunkBytes);
            bytes = (int) Math.min(maxBytes, Math.max(minBytes, fitting));
        }
    }
}
