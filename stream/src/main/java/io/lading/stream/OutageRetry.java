package io.lading.stream;

import io.lading.LadingException;
import io.lading.internal.job.RetryPolicy;
import io.lading.internal.server.ServerException;
import io.lading.internal.stream.writer.StreamRetry;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Repeats calls to a {@link ChangeStreamWriter} through an outage, until it is told to stop. Any thread may stop it. */
public final class OutageRetry {
    /** Short, since {@link #stop} takes effect only after a pause. */
    private static final Duration LONGEST_PAUSE = Duration.ofMillis(500);

    private final Consumer<LadingException> waiting;
    private volatile boolean stopping;

    /** Tells {@code waiting} the first failure of each call that has to wait. */
    public OutageRetry(Consumer<LadingException> waiting) {
        this.waiting = waiting;
    }

    /** From now on, a call that meets an outage throws it. */
    public void stop() {
        stopping = true;
    }

    /** Whether {@link #stop} was called. */
    public boolean isStopping() {
        return stopping;
    }

    /** Repeats a call until it returns, fails for another reason than an outage, or its thread is interrupted. */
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

    /** As {@link #get}. */
    public void run(Runnable step) {
        get(() -> {
            step.run();
            return true;
        });
    }
}
