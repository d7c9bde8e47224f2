package io.lading.connect;

import io.lading.LadingException;
import io.lading.stream.ChangeStreamWriter;
import io.lading.stream.OutageRetry;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes the calls to a stream's writer, in order, on a thread of its own. A lock, an ALTER or a dead network can hold
 * such a call for any time, and the task's thread must go on polling, or it loses its partitions. A call that meets an
 * outage is repeated until it succeeds; any other failure ends the queue.
 */
final class WriterCallQueue implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(WriterCallQueue.class);
    private static final long GRACE_MILLIS = 1500;

    private final Supplier<ChangeStreamWriter> opener;
    private final OutageRetry retry = new OutageRetry(this::noteOutage);
    private final Thread thread = new Thread(this::work, "lading-writer-calls");

    /** The first is the one under way. */
    private final Queue<Consumer<ChangeStreamWriter>> calls = new ArrayDeque<>();

    private volatile @Nullable ChangeStreamWriter writer;
    private volatile @Nullable Throwable failure;
    private boolean waitsForServer;

    WriterCallQueue(Supplier<ChangeStreamWriter> opener) {
        this.opener = opener;
        thread.setDaemon(true);
    }

    void start() {
        thread.start();
    }

    synchronized void submit(Consumer<ChangeStreamWriter> call) {
        calls.add(call);
        notifyAll();
    }

    /** Whether at most {@code most} calls are left, after waiting for that no longer than {@code limit}. */
    synchronized boolean awaitAtMost(int most, Duration limit) {
        long deadline = System.nanoTime() + limit.toNanos();
        try {
            while (calls.size() > most && failure == null && deadline - System.nanoTime() > 0) {
                TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return calls.size() <= most;
    }

    synchronized boolean isIdle() {
        return calls.isEmpty();
    }

    /** Null until the server has answered once. Only the calls that any thread may make are for the caller. */
    @Nullable
    ChangeStreamWriter writer() {
        return writer;
    }

    @Nullable
    Throwable failure() {
        return failure;
    }

    private void work() {
        try {
            while (!retry.isStopping()) {
                runWithRetry(next());
                finish();
            }
        } catch (InterruptedException | RuntimeException | Error e) {
            fail(e);
        } finally {
            ChangeStreamWriter opened = writer;
            if (opened != null && retry.isStopping()) {
                opened.close();
            }
        }
    }

    private void runWithRetry(Consumer<ChangeStreamWriter> call) {
        retry.run(() -> call.accept(opened()));
        if (waitsForServer) {
            LOG.info("The server answers again.");
        }
        waitsForServer = false;
    }

    private ChangeStreamWriter opened() {
        ChangeStreamWriter opened = writer;
        if (opened == null) {
            opened = opener.get();
            writer = opened;
        }
        return opened;
    }

    private void noteOutage(LadingException outage) {
        LOG.warn("{} The task waits, for as long as it takes.", SinkMessages.render(outage.message()));
        waitsForServer = true;
    }

    private synchronized Consumer<ChangeStreamWriter> next() throws InterruptedException {
        while (calls.isEmpty()) {
            wait();
        }
        return calls.element();
    }

    private synchronized void finish() {
        calls.remove();
        notifyAll();
    }

    private synchronized void fail(Throwable cause) {
        failure = cause;
        notifyAll();
    }

    /** Drops what has not committed. */
    @Override
    public void close() {
        retry.stop();
        thread.interrupt();
        ChangeStreamWriter opened = writer;
        if (opened != null) {
            // This also hangs up on a call that is stuck. The thread closes whatever it opens after that.
            opened.close();
        }
        try {
            thread.join(GRACE_MILLIS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
