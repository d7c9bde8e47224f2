package io.lading.internal.stream.writer;

import java.time.Duration;

/** How many rows a transaction takes: as many as hold their locks for about a second, and few among bad events. */
final class TransactionSize {
    private static final int FIRST_ROWS = 2048;
    private static final int MOST_ROWS = 1 << 20;
    private static final Duration SHORT = Duration.ofMillis(500);
    private static final Duration LONG = Duration.ofSeconds(2);

    private int rows = FIRST_ROWS;

    int rows() {
        return rows;
    }

    void took(int events, Duration time) {
        if (time.compareTo(LONG) > 0) {
            rows = Math.max(1, Math.min(rows, events) / 2);
        } else if (time.compareTo(SHORT) < 0 && events >= rows) {
            rows = Math.min(MOST_ROWS, 2 * rows);
        }
    }

    void stumbledAfter(int events) {
        rows = Math.max(1, Math.min(rows, events));
    }
}
