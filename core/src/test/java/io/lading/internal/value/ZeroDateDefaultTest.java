package io.lading.internal.value;

import static io.lading.harness.LadingRunner.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.lading.harness.CsvText;
import io.lading.harness.LadingRunner;
import io.lading.testkit.OnBothServers;
import io.lading.testkit.TestDatabase;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

/** A table from before NO_ZERO_DATE, which MySQL has in its default {@code sql_mode}. */
class ZeroDateDefaultTest {
    @TempDir
    Path folder;

    @OnBothServers
    void itIsCopiedStagedIndexedAndAltered(TestDatabase database) {
        database.execute(
                "SET sql_mode = ''",
                "CREATE TABLE t (id INT PRIMARY KEY, k INT, d DATETIME NOT NULL DEFAULT '0000-00-00 00:00:00', KEY (d))");
        LadingRunner lading = LadingRunner.on(database, folder);

        assertThat(lading.loadText(
                                CsvText.of("id,k,d", 0, 60, i -> i + "," + i + ",2024-01-01"),
                                "--mode",
                                "overwrite",
                                "--chunk-rows",
                                "30")
                        .exits(0)
                        .text("strategy"))
                .contains("work table");
        lading.loadText("id,k\n99,99\n").exits(0);
        lading.loadText(
                        CsvText.of("k,d", 0, 60, i -> i + ",2025-01-01"),
                        "--mode",
                        "update",
                        "--key",
                        "k",
                        "--chunk-rows",
                        "30")
                .exits(0);
        lading.loadText("id,k,more\n1,5000000000,x\n", "--mode", "upsert", "--evolve")
                .exits(0);

        assertThat(rows(database, "SELECT YEAR(d), COUNT(*), MAX(k) FROM t GROUP BY 1 ORDER BY 1"))
                .containsExactly("0|1|99", "2025|60|5000000000");
    }
}
