package io.lading.endtoend.faults;

import static io.lading.harness.LadingRunner.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.lading.harness.LadingRunner;
import io.lading.testkit.OnMariaDb;
import io.lading.testkit.TestDatabase;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;

class StreamHeapTest {
    @TempDir
    Path folder;

    @OnMariaDb
    void aBacklogAsLargeAsTheHeapFitsIt(TestDatabase database) throws IOException {
        database.execute("CREATE TABLE t (id INT PRIMARY KEY, v TEXT)");
        Path input = folder.resolve("t.jsonl");
        try (Writer out = Files.newBufferedWriter(input)) {
            for (int row = 0; row < 25_000; row++) {
                out.write("{\"id\":" + row * 7919 % 25_000 + ",\"v\":\"" + "x".repeat(2000) + "\"}\n");
            }
        }
        try (ChildProcess child = ChildProcess.withHeap(
                48, LadingRunner.on(database, folder), List.of("stream", input.toString(), "--format=jsonl"))) {
            child.await().exits(0);
        }
        assertThat(rows(database, "SELECT COUNT(*), SUM(LENGTH(v)) FROM t")).containsExactly("25000|50000000");
    }
}
