package io.lading.internal.write.table;

import static io.lading.harness.IdValueTable.content;
import static io.lading.harness.IdValueTable.csv;
import static io.lading.harness.IdValueTable.expected;
import static io.lading.harness.IdValueTable.ids;
import static io.lading.harness.LadingRunner.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.lading.harness.IdValueTable;
import io.lading.harness.LadingRunner;
import io.lading.testkit.OnBothServers;
import io.lading.testkit.ReplicaPair;
import io.lading.testkit.ServerKind;
import io.lading.testkit.TestDatabase;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What belongs to a table beside its rows, and could be lost when another table takes its name. */
class SwapSideEffectsTest {
    @TempDir
    Path folder;

    @OnBothServers
    void histogramsAreBuiltAgainFromTheNewRows(TestDatabase database) {
        boolean isMariaDb = database.server().kind() == ServerKind.MARIADB;
        database.execute(
                IdValueTable.KEYED,
                IdValueTable.ROW_ZERO,
                "ANALYZE TABLE t "
                        + (isMariaDb
                                ? "PERSISTENT FOR COLUMNS (v) INDEXES ()"
                                : "UPDATE HISTOGRAM ON v WITH 8 BUCKETS"));

        assertThat(LadingRunner.on(database, folder)
                        .loadText(csv(ids(1, 100)), "--mode", "overwrite")
                        .exits(0)
                        .text("strategy"))
                .contains("work table");

        assertThat(rows(
                        database,
                        isMariaDb
                                ? "SELECT table_name, column_name, max_value FROM mysql.column_stats WHERE db_name = DATABASE()"
                                : "SELECT TABLE_NAME, COLUMN_NAME, JSON_EXTRACT(HISTOGRAM, '$.buckets[7][1]')"
                                        + " FROM information_schema.COLUMN_STATISTICS WHERE SCHEMA_NAME = DATABASE()"))
                .containsExactly("t|v|700");
    }

    @Test
    void aReplicaThatTakesOnlySomeTablesKeepsUpWithoutASwap() {
        try (ReplicaPair pair = ReplicaPair.start(ServerKind.MARIADB, "--replicate-do-table=test1.t")) {
            TestDatabase database = pair.newDatabase();
            TestDatabase copy = database.on(pair.replica());
            LadingRunner lading = LadingRunner.on(database, folder);

            lading.loadText(csv(ids(1, 100)), "--no-swap", "--chunk-rows", "10").exits(0);
            pair.awaitCatchUp();
            assertThat(content(copy)).isEqualTo(expected(ids(1, 100)));

            lading.loadText(csv(ids(51, 150)), "--mode", "overwrite", "--replica", copy.url())
                    .exits(0);
            pair.awaitCatchUp();
            assertThat(content(copy)).isEqualTo(expected(ids(51, 150)));
        }
    }
}
