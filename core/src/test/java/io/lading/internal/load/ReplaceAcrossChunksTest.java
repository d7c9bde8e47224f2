package io.lading.internal.load;

import static io.lading.harness.LadingRunner.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.lading.harness.CsvText;
import io.lading.harness.LadingRunner;
import io.lading.testkit.OnMariaDb;
import io.lading.testkit.TestDatabase;
import java.nio.file.Path;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Chunks that run side by side replace each other's rows. */
class ReplaceAcrossChunksTest {
    @TempDir
    Path folder;

    /** Waiting out a lock timeout for each row would take minutes. */
    @OnMariaDb
    @Timeout(90)
    void aChunkWaitsOnceForTheLocksOfALaterOne(TestDatabase database) {
        database.execute("CREATE TABLE t (k VARCHAR(20), v INT, UNIQUE (k(3)))", "INSERT INTO t VALUES ('zzz', 0)");
        String input = CsvText.of("k,v", 0, 800, i -> (100 + i % 200) + "x" + i + "," + i);

        LadingRunner.Result bill = LadingRunner.on(database, folder)
                .loadText(input, "--mode", "replace", "--chunk-rows", "200", "--threads", "4");

        assertThat(bill.exits(0).counts()).containsExactly(200L, 600L, 0L, 0L, 0L);
        assertThat(rows(database, "SELECT COUNT(*), MIN(v) FROM t WHERE v > 0")).containsExactly("200|600");
    }
}
