package io.lading.internal.write;

import io.lading.ProgressListener;
import io.lading.internal.job.Tuning;
import io.lading.internal.job.WorkerPool;
import io.lading.internal.server.Replica;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Holds chunks back to keep to {@code --max-rate}, and while a replica lags or cannot be asked. */
public final class Throttle implements AutoCloseable {
    private static final Duration POLL = Duration.ofMillis(250);

    /** At a limited rate, a chunk is this part of a second's rows, so that the server gets no bursts. */
    private static final int CHUNKS_PER_SECOND = 4;

    private final Tuning tuning;
    private final ProgressListener listener;
    private final List<Replica> replicas;
    private long dueNanos = System.nanoTime();

    public Throttle(Tuning tuning, ProgressListener listener) {
        this.tuning = tuning;
        this.listener = listener;
        replicas = tuning.replicas().stream().map(Replica::new).toList();
    }

    /** The most rows that a chunk may have. */
    public static int chunkRows(Tuning tuning) {
        long rows = tuning.chunkRows() > 0 ? tuning.chunkRows() : Integer.MAX_VALUE;
        return (int) (tuning.maxRate() > 0 ? Math.min(rows, Math.max(1, tuning.maxRate() / CHUNKS_PER_SECOND)) : rows);
    }

    int chunkRows() {
        return chunkRows(tuning);
    }

    public synchronized boolean aReplicaFiltersTables() {
        return replicas.stream().anyMatch(Replica::filtersTables);
    }

    /** Returns when that many rows may be sent. {@code whileWaiting} may throw to end the wait. */
    public synchronized void admit(int rows, Runnable whileWaiting) {
        for (Replica replica : replicas) {
            boolean reported = false;
            for (String reason = replica.reasonToWait(tuning.maxLag());
                    reason != null;
                    reason = replica.reasonToWait(tuning.maxLag())) {
                if (!reported) {
                    listener.say("Paused: " + reason);
                    reported = true;
                }
                whileWaiting.run();
                WorkerPool.sleep(POLL);
            }
        }
        if (tuning.maxRate() > 0) {
            // Time that passed unused is not saved up beyond one chunk's.
            long cost = TimeUnit.SECONDS.toNanos(rows) / tuning.maxRate();
            dueNanos = Math.max(dueNanos + cost, System.nanoTime());
            WorkerPool.sleep(Duration.ofNanos(dueNanos - System.nanoTime()));
        }
    }

    @Override
    public void close() {
        replicas.forEach(Replica::close);
    }
}
