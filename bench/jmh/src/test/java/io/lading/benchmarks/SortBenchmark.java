package io.lading.benchmarks;

import io.lading.ProgressListener;
import io.lading.internal.job.WorkerPool;
import io.lading.internal.row.Row;
import io.lading.internal.row.RowBlock;
import io.lading.internal.row.StepProgress;
import io.lading.internal.row.sort.Sorter;
import io.lading.internal.scratch.ScratchFolder;
import io.lading.internal.value.WireBuffer;
import java.nio.file.Path;
import java.util.Random;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** The time to take in one row of 100 bytes with a random key, and to hand it back in order. */
@State(Scope.Thread)
public class SortBenchmark {
    private static final int ROWS = 500_000;

    @Param({"8", "36"})
    public int keyBytes;

    /** The rows fit the larger, and go through a temporary file with the smaller. */
    @Param({"16", "512"})
    public long memoryMebibytes;

    private final RowBlock rows = new RowBlock(0);

    @Setup
    public void fill() {
        Random random = new Random(1);
        WireBuffer values = new WireBuffer(0);
        values.appendText("x".repeat(99), '\n');
        byte[] bytes = new byte[keyBytes];
        for (int row = 0; row < ROWS; row++) {
            random.nextBytes(bytes);
            WireBuffer key = new WireBuffer(keyBytes);
            key.append(bytes);
            rows.add(0, row, row, key, values);
        }
    }

    @Benchmark
    @OperationsPerInvocation(ROWS)
    public long sort() {
        try (ScratchFolder scratch = new ScratchFolder(Path.of(System.getProperty("java.io.tmpdir")));
                WorkerPool workers = new WorkerPool("sorter", 1);
                Sorter sorter = new Sorter(scratch, workers, memoryMebibytes << 20)) {
            Row view = new Row();
            for (int row = 0; row < ROWS; row++) {
                sorter.add(rows.get(row, view));
            }
            return new StepProgress(ProgressListener.NONE).drain(sorter.sorted(), row -> {});
        }
    }
}
