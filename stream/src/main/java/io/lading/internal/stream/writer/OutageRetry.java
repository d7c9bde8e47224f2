package io.lading.internal.stream.writer;

import io.lading.LadingException;
import io.lading.internal.job.WorkerPool;
import io.lading.internal.server.ServerException;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Repeats a call to a {@link StreamWriter} through an outage, until the stream is told to stop. */
public final class OutageRetry {
    private static final Duration PAUSE = Duration.ofMillis(500);

    private final Consumer<LadingException> waiting;
    private volatile boolean stopping;

    /** @param waiting hears the first failure of each call that has to wait */
    public OutageRetry(Consumer<LadingException> waiting) {
        this.waiting = waiting;
    }

    public void stop() {
        stopping = true;
    }

    public boolean isStopping() {
        return stopping;
    }

    public <T> T get(Supplier<T> step) {
        RepeatedFailures repeats = new RepeatedFailures();
        for (boolean first = true; ; first = false) {
            try {
                return step.get();
            } catch (ServerException | LadingException e) {
                LadingException failure =
                        e instanceof ServerException server ? server.explained() : (LadingException) e;
                if (stopping
                        || failure.kind() != LadingException.Kind.INTERRUPTED
                        || Thread.currentThread().isInterrupted()) {
                    throw failure;
                }
                repeats.count(failure, false);
                if (first) {
                    waiting.accept(failure);
                }
            }
            WorkerPool.sleep(PAUSE);
        }
    }

    public void run(Runnable step) {
        get(() -> {
            step.run();
            return true;
        });
    }
}
