package io.lading.connect.cluster;

import java.time.Duration;
import java.util.concurrent.Callable;

/** Waits for what other processes bring about. The limit only keeps a fault from hanging the build. */
final class Await {
    private static final Duration LIMIT = Duration.ofMinutes(3);

    private Await() {}

    static void until(String what, Callable<Boolean> condition) throws Exception {
        long deadline = System.nanoTime() + LIMIT.toNanos();
        while (!condition.call()) {
            if (System.nanoTime() - deadline > 0) {
                throw new AssertionError("Waited in vain until " + what + ". The logs are in target/cluster.");
            }
            Thread.sleep(150);
        }
    }
}
