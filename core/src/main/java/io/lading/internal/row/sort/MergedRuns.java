package io.lading.internal.row.sort;

import io.lading.internal.row.Row;
import io.lading.internal.row.RowStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of several runs in key order. Among equal keys, an earlier run goes first. */
final class MergedRuns implements RowStream {
    private final RunReader[] heap;
    private final long totalBytes;
    private int size;
    private long doneBytes;

    MergedRuns(RunFile file, List<RunFile.SortedRun> runs, int bufferBytes) {
        heap = new RunReader[runs.size()];
        totalBytes = runs.stream().mapToLong(run -> run.end() - run.start()).sum();
        for (RunFile.SortedRun run : runs) {
            RunReader reader = new RunReader(file, run, size, bufferBytes);
            if (reader.advance()) {
                heap[size++] = reader;
            }
        }
        for (int parent = size / 2 - 1; parent >= 0; parent--) {
            sink(parent);
        }
    }

    long totalBytes() {
        return totalBytes;
    }

    @Override
    public @Nullable Row next() {
        if (doneBytes > 0 && size > 0) {
            if (!heap[0].advance()) {
                heap[0] = heap[--size];
            }
            sink(0);
        }
        if (size == 0) {
            return null;
        }
        Row row = heap[0].row();
        doneBytes += row.size();
        return row;
    }

    private void sink(int from) {
        RunReader sinking = heap[from];
        int at = from;
        int child = 2 * at + 1;
        while (child < size) {
            if (child + 1 < size && heap[child + 1].isBefore(heap[child])) {
                child++;
            }
            if (!heap[child].isBefore(sinking)) {
                break;
            }
            heap[at] = heap[child];
            at = child;
            child = 2 * at + 1;
        }
        heap[at] = sinking;
    }

    @Override
    public double share() {
        return totalBytes == 0 ? 1 : (double) doneBytes / totalBytes;
    }

    @Override
    public void close() {}
}
