package io.lading.testkit;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Callable;

/** Waits for what gives no signal. The limit only keeps a fault from hanging the build. */
public final class Polling {
    private static final Duration LIMIT = Duration.ofMinutes(3);
    private static final long FIRST_PAUSE_MILLIS = 10;
    private static final long LONGEST_PAUSE_MILLIS = 150;

    private Polling() {}

    /** The pauses grow, so that a long wait does not slow the process that it waits for. */
    public static void until(String what, Callable<Boolean> condition) {
        until(what, LIMIT, condition);
    }

    /** For a condition that is wrong if it comes late. */
    public static void until(String what, Duration limit, Callable<Boolean> condition) {
        Instant deadline = Instant.now().plus(limit);
        try {
            for (long pause = FIRST_PAUSE_MILLIS; !condition.call(); pause++) {
                if (Instant.now().isAfter(deadline)) {
                    throw new IllegalStateException("Gave up waiting until " + what);
                }
                Thread.sleep(Math.min(pause, LONGEST_PAUSE_MILLIS));
            }
        } catch (RuntimeException e) {
            throw e;
        } catch (Exception e) {
            throw new IllegalStateException("Failed while waiting until " + what, e);
        }
    }
}
