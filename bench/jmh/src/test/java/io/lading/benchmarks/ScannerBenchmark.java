package io.lading.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import io.lading.internal.source.file.InputResolver;
import io.lading.spi.InputFile;
import io.lading.spi.ReadRequest;
import io.lading.spi.RowBatch;
import io.lading.spi.RowReader;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.Callable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** The time to cut one row of six fields out of a file, on one thread. */
@State(Scope.Thread)
public class ScannerBenchmark {
    private static final int ROWS = 200_000;
    private static final int BATCH_BYTES = 256 << 10;

    @Param({"plain", "quoted", "jsonl"})
    public String style;

    private Path file;
    private RowReader source;

    @Setup
    public void write() throws IOException {
        String pattern = switch (style) {
            case "plain" -> "%d,%d,user%d@example.com,%d.25,2024-03-01 08:15:02,leave it at the back door\n";
            case "quoted" ->
                "\"%d\",\"%d\",\"user%d@example.com\",\"%d.25\",\"2024-03-01 08:15:02\",\"say \"\"hi\"\",\nthen go\"\n";
            default ->
                "{\"a\":%d,\"b\":%d,\"c\":\"user%d@example.com\",\"d\":%d.25,\"e\":\"2024-03-01 08:15:02\",\"f\":\"at the back door\"}\n";
        };
        Random random = new Random(1);
        StringBuilder text = new StringBuilder();
        for (int row = 0; row < ROWS; row++) {
            text.append(String.format(
                    Locale.ROOT, pattern, row, random.nextInt(), random.nextInt(99_999), random.nextInt(9999)));
        }
        file = Files.writeString(Files.createTempFile("rows", style.equals("jsonl") ? ".jsonl" : ".csv"), text);
        InputFile input = InputResolver.resolve(
                        List.of(file.toString()), InputStream.nullInputStream(), file::getParent)
                .get(0);
        source = input.open(ReadRequest.DETECT);
    }

    @TearDown
    public void delete() throws IOException {
        Files.delete(file);
    }

    @Benchmark
    @OperationsPerInvocation(ROWS)
    public int scan() throws Exception {
        int rows = 0;
        try (RowReader.Pass pass = source.read(BATCH_BYTES)) {
            for (Callable<RowBatch> task = pass.next(); task != null; task = pass.next()) {
                RowBatch batch = task.call();
                rows += batch.rowCount();
                batch.release();
            }
        }
        assertThat(rows).isEqualTo(ROWS);
        return rows;
    }
}
