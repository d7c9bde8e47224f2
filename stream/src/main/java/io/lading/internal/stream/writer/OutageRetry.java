package io.lading.internal.stream.writer;

import io.lading.LadingException;
import io.lading.internal.job.RetryPolicy;
import io.lading.internal.server.ServerException;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Repeats a call to a {@link StreamWriter} through an outage, until the stream is told to stop. */
public final class OutageRetry {
    /** Short, since {@link #stop} takes effect only after a pause. */
    private static final Duration LONGEST_PAUSE = Duration.ofMillis(500);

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
        StreamRetry retry = new StreamRetry(RetryPolicy.unlimited().pausingAtMost(LONGEST_PAUSE));
        while (true) {
            try {
                return step.get();
            } catch (ServerException | LadingException e) {
                LadingException outage = StreamRetry.requireOutage(e);
                if (stopping || Thread.currentThread().isInterrupted()) {
                    throw outage;
                }
                if (retry.count(outage, false)) {
                    waiting.accept(outage);
                }
            }
            retry.pause();
        }
    }

    public void run(Runnable step) {
        get(() -> {
            step.run();
            return true;
        });
    }
}
