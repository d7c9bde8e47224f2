package io.lading.connect.cluster;

import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Does some work again and again, until it is closed. */
final class BackgroundLoop implements AutoCloseable {
    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor();
    private final Future<?> runs;

    BackgroundLoop(Runnable work) {
        runs = thread.scheduleWithFixedDelay(work, 0, 100, TimeUnit.MILLISECONDS);
    }

    /** Throws what the work threw. */
    void requireRunning() throws Exception {
        if (runs.isDone()) {
            runs.get();
        }
    }

    @Override
    public void close() throws InterruptedException {
        thread.shutdown();
        thread.awaitTermination(1, TimeUnit.MINUTES);
    }
}
