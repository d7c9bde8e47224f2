package io.lading.spark.tests;

import static io.lading.spark.tests.Writes.into;
import static io.lading.spark.tests.Writes.json;
import static io.lading.spark.tests.Writes.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lading.testkit.OnMariaDb;
import io.lading.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.io.TempDir;

class StreamingIT {
    @TempDir
    Path folder;

    private String allow;

    private Dataset<Row> lines() throws IOException {
        return Cluster.shared()
                .spark
                .readStream()
                .text(Files.createDirectories(folder.resolve("in")).toString());
    }

    private void drain(Dataset<Row> stream, String mode, TestDatabase db, String key) throws Exception {
        stream.writeStream()
                .format("lading")
                .outputMode(mode)
                .options(into(db))
                .option("key", key)
                .option("allow", allow)
                .option("bill", folder.resolve("bills").toString())
                .option("checkpointLocation", folder.resolve("checkpoint").toString())
                .trigger(Trigger.AvailableNow())
                .start()
                .awaitTermination();
    }

    @OnMariaDb
    void aQueryTakesNoStatementsThatWouldRunForEachEpoch(TestDatabase db) throws Exception {
        Dataset<Row> lines = lines();
        Files.writeString(folder.resolve("in/1"), "a\n");

        assertThatThrownBy(() -> lines.writeStream()
                        .format("lading")
                        .options(into(db))
                        .option("after", "DO 1")
                        .option(
                                "checkpointLocation",
                                folder.resolve("checkpoint").toString())
                        .trigger(Trigger.AvailableNow())
                        .start()
                        .awaitTermination())
                .hasMessageContaining("would run for each epoch");
    }

    @OnMariaDb
    void anEpochThatIsReplayedIsNotAddedAgain(TestDatabase db) throws Exception {
        Dataset<Row> lines = lines();
        Files.writeString(folder.resolve("in/1"), "a\nb\n");
        drain(lines, "append", db, null);
        // As if the driver had died between the server's commit and its own.
        forget("commits/0");
        Files.writeString(folder.resolve("in/2"), "a\n" + "c".repeat(300) + "\n");

        drain(lines, "append", db, null);

        assertThat(rows(db, "SELECT LEFT(value, 1), LENGTH(value) FROM t ORDER BY 1"))
                .isEqualTo("a,1 a,1 b,1 c,300");
        try (Stream<Path> bills = Files.list(folder.resolve("bills"))) {
            assertThat(bills.filter(file -> file.toString().endsWith(".json"))
                            .sorted()
                            .map(file -> json(Cluster.read(file)).get("status").asText()))
                    .containsExactly("done", "done");
        }
    }

    @OnMariaDb
    void aReplayAddsNothingToATableThatItsReaderHasEmptied(TestDatabase db) throws Exception {
        Dataset<Row> lines = lines();
        Files.writeString(folder.resolve("in/1"), "a\n");
        drain(lines, "append", db, null);
        forget("commits/0");
        db.execute("DELETE FROM t");
        Files.writeString(folder.resolve("in/2"), "b\n");

        drain(lines, "append", db, null);

        assertThat(rows(db, "SELECT * FROM t")).isEqualTo("b");
    }

    private void forget(String... checkpointFiles) throws IOException {
        for (String name : checkpointFiles) {
            Path file = folder.resolve("checkpoint").resolve(name);
            Files.delete(file);
            Files.delete(file.resolveSibling("." + file.getFileName() + ".crc"));
        }
    }

    private void epoch(String lines, TestDatabase db) throws Exception {
        Dataset<Row> stream = lines();
        Files.writeString(Files.createTempFile(folder.resolve("in"), "lines", ""), lines);
        drain(stream, "append", db, null);
    }

    @OnMariaDb
    void epochsThatTheServerLostStopTheQueryUntilTheCheckpointGoesBack(TestDatabase db) throws Exception {
        epoch("a\n", db);
        db.execute("CREATE TABLE old_t AS SELECT * FROM t", "CREATE TABLE old_ledger AS SELECT * FROM _lading_ledger");
        epoch("b\n", db);
        // What a replica that lags has.
        db.execute(
                "DELETE FROM t",
                "DELETE FROM _lading_ledger",
                "INSERT INTO t SELECT * FROM old_t",
                "INSERT INTO _lading_ledger SELECT * FROM old_ledger");

        assertThatThrownBy(() -> epoch("c\n", db))
                .hasMessageContainingAll("lacks those from 1 on", "offsets folder above 1", "commits folder from 1");
        assertThat(rows(db, "SELECT * FROM t")).isEqualTo("a");

        forget("offsets/2", "commits/1");
        drain(lines(), "append", db, null);
        assertThat(rows(db, "SELECT * FROM t ORDER BY 1")).isEqualTo("a b c");
    }

    @OnMariaDb
    void anEpochsNumberIsNotTakenForItsRows(TestDatabase db) throws Exception {
        epoch("a\n", db);
        epoch("", db);
        epoch("b\n", db);
        forget("offsets/2", "commits/2");
        assertThatThrownBy(() -> epoch("c\n", db)).hasMessageContainingAll("Epoch 2 had 1 rows", "has 2 now");

        forget("offsets/2", "commits/1");
        assertThatThrownBy(() -> drain(lines(), "append", db, null)).hasMessageContaining("it is an old copy");
        assertThat(rows(db, "SELECT * FROM t ORDER BY 1")).isEqualTo("a b");
    }

    @OnMariaDb
    void aDroppedTableStopsTheQueryUnlessThatIsAllowed(TestDatabase db) throws Exception {
        epoch("a\n", db);
        db.execute("DROP TABLE t");
        assertThatThrownBy(() -> epoch("b\n", db)).hasMessageContainingAll("dropped or emptied", "lost-records");

        allow = "lost-records";
        drain(lines(), "append", db, null);
        assertThat(rows(db, "SELECT * FROM t")).isEqualTo("b");
    }

    @OnMariaDb
    void aQueryWithOnlyItsLoadsInTheLedgerReplaysAndGoesOn(TestDatabase db) throws Exception {
        epoch("a\n", db);
        epoch("b\n", db);
        db.execute("DELETE FROM _lading_ledger WHERE entry LIKE 'query:%'");
        forget("commits/1");

        epoch("c\n", db);

        assertThat(rows(db, "SELECT * FROM t ORDER BY 1")).isEqualTo("a b c");
    }

    @OnMariaDb
    void aReplayOfACompleteEpochWritesTheTableAgain(TestDatabase db) throws Exception {
        Dataset<Row> totals = lines().groupBy("value").count();
        Files.writeString(folder.resolve("in/1"), "a\nb\n");
        drain(totals, "complete", db, "value");
        forget("commits/0");
        db.execute("DELETE FROM t");

        drain(totals, "complete", db, "value");

        assertThat(rows(db, "SELECT * FROM t ORDER BY 1")).isEqualTo("a,1 b,1");
    }

    @OnMariaDb
    void updatesOfAnAggregateAreUpserted(TestDatabase db) throws Exception {
        Dataset<Row> totals = lines().groupBy("value").count();
        Files.writeString(folder.resolve("in/1"), "a\nb\n");
        drain(totals, "update", db, "value");
        Files.writeString(folder.resolve("in/2"), "a\n");

        drain(totals, "update", db, "value");

        assertThat(rows(db, "SELECT * FROM t ORDER BY 1")).isEqualTo("a,2 b,1");
    }
}
