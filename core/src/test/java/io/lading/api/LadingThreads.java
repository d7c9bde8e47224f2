package io.lading.api;

import io.lading.testkit.Polling;
import java.time.Duration;

/** The threads that Lading starts. */
final class LadingThreads {
    private LadingThreads() {}

    static void awaitNoneLeft() {
        Polling.until(
                "Lading's threads have ended",
                Duration.ofSeconds(15),
                () -> Thread.getAllStackTraces().keySet().stream()
                        .noneMatch(thread -> thread.getName().startsWith("lading-")));
    }
}
