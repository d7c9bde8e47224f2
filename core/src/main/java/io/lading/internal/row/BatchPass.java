package io.lading.internal.row;

import io.lading.internal.job.WorkerPool;
import io.lading.spi.RowBatch;
import io.lading.spi.RowReader;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** One pass over all files, which works on their batches side by side and hands out the results in order. */
final class BatchPass<T> implements AutoCloseable {
    /** Small enough to stay in a core's cache from scanning to encoding. */
    static final int BATCH_BYTES = 256 << 10;

    /** The work on one batch. It runs on any thread, and must not keep the batch. */
    interface Work<T> {
        T on(int file, RowBatch batch);
    }

    private record Done<T>(T result, int file, long fileBytes) {}

    private final List<RowReader> sources;
    private final WorkerPool workers;
    private final Work<T> work;
    private final long totalBytes;
    private final Deque<Future<Done<T>>> ahead = new ArrayDeque<>();
    private final Deque<RowReader.Pass> open = new ArrayDeque<>();
    private boolean reading;
    private int file;
    private long doneBytes;

    BatchPass(List<RowReader> sources, WorkerPool workers, Work<T> work) {
        this.sources = sources;
        this.workers = workers;
        this.work = work;
        totalBytes = sources.stream().mapToLong(source -> source.part().size()).sum();
    }

    /** The next batch's result, or null at the end. */
    @Nullable
    T next() {
        while (ahead.size() < 2 * workers.count() && file < sources.size()) {
            startBatch();
        }
        Future<Done<T>> first = ahead.poll();
        if (first == null) {
            return null;
        }
        Done<T> done = WorkerPool.await(first);
        doneBytes += done.fileBytes();
        closeFilesBefore(done.file());
        return done.result();
    }

    private void startBatch() {
        if (!reading) {
            open.add(sources.get(file).read(BATCH_BYTES));
            reading = true;
        }
        Callable<RowBatch> task = open.getLast().next();
        if (task == null) {
            reading = false;
            file++;
            if (ahead.isEmpty()) {
                closeFilesBefore(file);
            }
            return;
        }
        int batchFile = file;
        ahead.add(workers.start(() -> {
            RowBatch batch = task.call();
            Done<T> done = new Done<>(work.on(batchFile, batch), batchFile, batch.fileBytes());
            batch.release();
            return done;
        }));
    }

    /** Waits for the batches that have started, and starts no more. */
    void finishStarted() {
        ahead.forEach(WorkerPool::await);
    }

    double share() {
        return totalBytes == 0 ? 1 : Math.min(1, (double) doneBytes / totalBytes);
    }

    /** Closing a file fails those of its batches that are still at work. */
    private void closeFilesBefore(int first) {
        int opened = reading ? file + 1 : file;
        while (opened - open.size() < first) {
            open.remove().close();
        }
    }

    @Override
    public void close() {
        ahead.clear();
        open.forEach(RowReader.Pass::close);
        open.clear();
    }
}
