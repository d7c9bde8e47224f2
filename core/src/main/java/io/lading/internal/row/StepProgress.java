package io.lading.internal.row;

import io.lading.ProgressListener;
import io.lading.Step;
import io.lading.internal.job.WorkerPool;
import java.util.function.Consumer;

/** Reports how far one step of a job has come. */
public record StepProgress(ProgressListener listener) {
    private static final long TOTAL = 10_000;

    public static StepProgress start(ProgressListener listener, Step step) {
        listener.step(step, TOTAL);
        return new StepProgress(listener);
    }

    public void advance(double share, long rows) {
        listener.advance((long) (share * TOTAL), rows);
    }

    /** Hands each of a stream's rows to {@code action}, closes it, and returns how many it had. */
    public long drain(RowStream stream, Consumer<Row> action) {
        try (stream) {
            long rows = 0;
            for (Row row = stream.next(); row != null; row = stream.next()) {
                action.accept(row);
                if (++rows % 4096 == 0) {
                    WorkerPool.requireRunning();
                    advance(stream.share(), rows);
                }
            }
            advance(1, rows);
            return rows;
        }
    }
}
