package io.lading.internal.load.resume;

import static io.lading.harness.IdValueTable.assertOnlyLedgerRemains;
import static io.lading.harness.IdValueTable.content;
import static io.lading.harness.IdValueTable.csv;
import static io.lading.harness.IdValueTable.expected;
import static io.lading.harness.IdValueTable.ids;
import static io.lading.harness.IdValueTable.shuffled;
import static org.assertj.core.api.Assertions.assertThat;

import io.lading.harness.BackgroundJob;
import io.lading.harness.IdValueTable;
import io.lading.harness.LadingRunner;
import io.lading.harness.LadingRunner.Result;
import io.lading.testkit.FaultProxy;
import io.lading.testkit.FaultProxy.Moment;
import io.lading.testkit.OnBothServers;
import io.lading.testkit.OnMariaDb;
import io.lading.testkit.ServerKind;
import io.lading.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;

class ResumeTest {
    private static final String[] TENS = {"--chunk-rows", "10"};

    @TempDir
    Path folder;

    /** Leaves 30 rows committed. */
    private Result interrupt(TestDatabase database, String input, String... options) {
        String[] all = Stream.concat(Stream.of(TENS), Stream.of(options)).toArray(String[]::new);
        return BackgroundJob.stoppedAt(
                        database, LadingRunner.on(database, folder), Moment.BEFORE, 4, "COMMIT", input, all)
                .exits(3);
    }

    @OnBothServers
    void finishedChunksAreNotSentAgainAndNowStays(TestDatabase database) {
        database.execute("CREATE TABLE t (id INT, v INT, at DATETIME)");
        LadingRunner lading = LadingRunner.on(database, folder);
        String input = lading.file("t.csv", csv(ids(1, 100)));
        Result first = interrupt(database, input, "--set", "at=@now");
        assertThat(first.err()).contains("30 rows wait in a work table");
        assertThat(first.number("read")).isZero();
        assertThat(content(database)).isEmpty();
        BackgroundJob.pause(Duration.ofSeconds(1));
        try (FaultProxy proxy = new FaultProxy(database)) {
            Result second =
                    lading.through(proxy).load(input, "--set", "at=@now", "--chunk-rows", "35", "--threads", "1");
            assertThat(second.exits(0).number("inserted")).isEqualTo(100);
            assertThat(proxy.rowsSent()).isEqualTo(70);
        }
        assertThat(content(database)).isEqualTo(expected(ids(1, 100)));
        assertThat(database.value("SELECT COUNT(DISTINCT at) FROM t")).isEqualTo("1");
    }

    @OnMariaDb
    void aRefusedLineCanBeFixedDeletedOrTolerated(TestDatabase database) {
        LadingRunner lading = LadingRunner.on(database, folder);
        for (boolean sorted : List.of(false, true)) {
            // The fixed key sorts after the committed ones, before them all, and among them.
            for (String fix : List.of("100000,700000\n", "-1,-7\n", "15,105\n", "", "70,1\n")) {
                database.execute(
                        "DROP TABLE IF EXISTS t, _lading_ledger", IdValueTable.KEYED, "INSERT INTO t VALUES (70, 490)");
                List<Integer> ids = ids(1, 100);
                ids.removeAll(List.of(15, 70));
                String text = csv(sorted ? shuffled(ids) : ids).replace("\n71,", "\n70,1\n71,");
                Result refused = lading.loadText(text, TENS).exits(1);
                assertThat(refused.text("strategy").contains("sorted")).isEqualTo(sorted);
                assertThat(refused.counts()).containsExactly(60L, 0L, 0L, 0L, 1L);
                assertThat(refused.err()).contains("60 rows are done");

                Result fixed = lading.loadText(
                                text.replace("\n70,1\n", "\n" + fix), "--chunk-rows", "7", "--max-rejects", "1")
                        .exits(0);
                boolean tolerated = fix.startsWith("70,");
                if (!fix.isEmpty() && !tolerated) {
                    ids.add(Integer.valueOf(fix.split(",")[0]));
                }
                assertThat(fixed.counts()).containsExactly((long) ids.size(), 0L, 0L, 0L, tolerated ? 1L : 0L);
                ids.add(70);
                assertThat(content(database)).isEqualTo(expected(ids));
            }
        }
    }

    @OnBothServers
    void aFixedKeyAmongTheCommittedOnesSurvivesAnotherStop(TestDatabase database) {
        database.execute(IdValueTable.KEYED, IdValueTable.ROW_ZERO);
        LadingRunner lading = LadingRunner.on(database, folder);
        String text = csv(shuffled(ids(1, 100)));
        lading.loadText(text.replace("\n15,105\n", "\n70,105\n"), TENS).exits(1);
        String input = lading.file("t.csv", text);
        BackgroundJob.stoppedAt(database, lading, Moment.AFTER, 1, "COMMIT", input, TENS)
                .exits(3);
        assertThat(lading.load(input).exits(0).counts()).containsExactly(100L, 0L, 0L, 0L, 0L);
        assertThat(content(database)).isEqualTo(expected(ids(0, 100)));
    }

    @OnBothServers
    void changedRowsDefinitionOrOptionSayWhatIsIn(TestDatabase database) {
        database.execute(IdValueTable.KEYED, IdValueTable.ROW_ZERO);
        LadingRunner lading = LadingRunner.on(database, folder);
        String text = csv(ids(1, 100));
        assertThat(interrupt(database, lading.file("t.csv", text)).number("inserted"))
                .isEqualTo(30);

        Result changedRow = lading.loadText(text.replace("\n5,35\n", "\n5,36\n"));
        Result changedOption = lading.loadText(text, "--null", "700");
        database.execute("ALTER TABLE t ADD w INT");
        Result changedTable = lading.loadText(text);
        for (Result result : List.of(changedRow, changedOption, changedTable)) {
            assertThat(result.exits(1).err()).contains("30 inserted", "--again");
            assertThat(result.number("inserted")).isEqualTo(30);
        }
        assertThat(content(database)).isEqualTo(expected(ids(0, 30)));

        database.execute("ALTER TABLE t DROP w");
        lading.loadText(text).exits(0);
        assertThat(content(database)).isEqualTo(expected(ids(0, 100)));
    }

    @OnMariaDb
    void rowsRemovedBetweenRunsNeverLeaveAShortTable(TestDatabase database) {
        LadingRunner lading = LadingRunner.on(database, folder);
        String input = lading.file("t.csv", csv(shuffled(ids(1, 100))));
        for (String table : List.of(IdValueTable.KEYED, IdValueTable.KEYLESS)) {
            for (String removal :
                    List.of("TRUNCATE t", "DELETE FROM t WHERE id > 0", "DELETE FROM t WHERE id > 0 LIMIT 1")) {
                database.execute("DROP TABLE IF EXISTS t, _lading_ledger", table, IdValueTable.ROW_ZERO);
                interrupt(database, input);
                database.execute(removal);
                Result result = lading.load(input, TENS);
                if (removal.endsWith("LIMIT 1")) {
                    assertThat(result.exits(1).err()).contains("1 of them are no longer in the table");
                } else {
                    assertThat(result.exits(0).number("inserted")).isEqualTo(100);
                    assertThat(content(database)).isEqualTo(expected(ids(removal.startsWith("DELETE") ? 0 : 1, 100)));
                }
            }
        }
    }

    @OnMariaDb
    void anUpsertStartsOverIfTheTableWasRestored(TestDatabase database) {
        database.execute(IdValueTable.KEYED, "INSERT INTO t SELECT seq, 0 FROM seq_1_to_100");
        LadingRunner lading = LadingRunner.on(database, folder);
        String input = lading.file("t.csv", csv(ids(1, 100)));
        interrupt(database, input, "--mode", "upsert");
        database.execute("UPDATE t SET v = 0");
        lading.load(input, "--mode", "upsert").exits(0);
        assertThat(content(database)).isEqualTo(expected(ids(1, 100)));
    }

    @OnMariaDb
    void aWorkTableThatWasEmptiedOrDroppedIsFilledAgain(TestDatabase database) {
        LadingRunner lading = LadingRunner.on(database, folder);
        String input = lading.file("t.csv", csv(ids(1, 100)));
        for (String damage : List.of("TRUNCATE ", "DROP TABLE ")) {
            database.execute(
                    "DROP TABLE IF EXISTS t", IdValueTable.KEYED, "INSERT INTO t SELECT seq, 0 FROM seq_1_to_100");
            BackgroundJob.stoppedAt(database, lading, Moment.BEFORE, 1, "RENAME", input, "--mode", "overwrite")
                    .exits(3);
            database.execute(damage + database.value("SHOW TABLES LIKE '%work%'"));
            lading.load(input, "--mode", "overwrite").exits(0);
            assertThat(content(database)).isEqualTo(expected(ids(1, 100)));
        }
    }

    @OnMariaDb
    void aFolderThatGainedAFileWhileInterruptedIsFinished(TestDatabase database) throws IOException {
        LadingRunner lading = LadingRunner.on(database, folder);
        for (String table : List.of(IdValueTable.KEYED, IdValueTable.KEYLESS)) {
            for (String mode : table.equals(IdValueTable.KEYED) ? List.of("append", "upsert") : List.of("append")) {
                for (String gained : List.of("a.csv", "z.csv")) {
                    database.execute("DROP TABLE IF EXISTS t, _lading_ledger", table, IdValueTable.ROW_ZERO);
                    Path files = Files.createTempDirectory(folder, "files");
                    List<Integer> ids = shuffled(ids(1, 200));
                    Files.writeString(files.resolve("m.csv"), csv(ids.subList(0, 50)));
                    interrupt(database, files.toString(), "--table", "t", "--mode", mode);
                    Files.writeString(files.resolve(gained), csv(ids.subList(50, 200)));
                    interrupt(database, files.toString(), "--table", "t", "--mode", mode);
                    Result result = lading.load(files.toString(), "--table", "t", "--mode", mode);
                    assertThat(result.exits(0).number("read")).isEqualTo(200);
                    assertThat(content(database)).isEqualTo(expected(ids(0, 200)));
                    assertOnlyLedgerRemains(database);
                }
            }
        }
    }

    @OnMariaDb
    void aSecondLoadOfAFileCarriesOnRatherThanPassForTheFirst(TestDatabase database) {
        LadingRunner lading = LadingRunner.on(database, folder);
        String input = lading.file("t.csv", csv(ids(1, 100)));
        for (String[] options : List.of(new String[0], new String[] {"--load-id", "monday"})) {
            database.execute("DROP TABLE IF EXISTS t, _lading_ledger", IdValueTable.KEYED, IdValueTable.ROW_ZERO);
            lading.load(input, options).exits(0);
            database.execute("DELETE FROM t WHERE id > 0");
            interrupt(database, input, options);
            assertThat(lading.load(input, options).exits(0).number("inserted")).isEqualTo(100);
            assertThat(content(database)).isEqualTo(expected(ids(0, 100)));
        }
    }

    @OnMariaDb
    void aRenamedFileCarriesOnWithEachRejectOnce(TestDatabase database) throws IOException {
        database.execute(IdValueTable.KEYLESS, IdValueTable.ROW_ZERO);
        LadingRunner lading = LadingRunner.on(database, folder);
        String text = csv(ids(1, 100)).replace("\n5,35\n", "\n5,x\n").replace("\n35,245\n", "\n35,y\n");
        Result first = interrupt(database, lading.file("t.csv", text), "--max-rejects", "2");
        assertThat(first.counts()).containsExactly(29L, 0L, 0L, 0L, 1L);
        Result second = lading.load(lading.file("u.csv", text), "--table", "t", "--max-rejects", "2");
        assertThat(second.exits(0).counts()).containsExactly(98L, 0L, 0L, 0L, 2L);
        assertThat(folder.resolve("rejects/t.csv")).hasContent("id,v\n5,x\n");
        assertThat(folder.resolve("rejects/u.csv")).hasContent("id,v\n35,y\n");
        assertThat(Files.readAllLines(folder.resolve("rejects/_reasons.jsonl"))).hasSize(2);
    }

    @OnMariaDb
    void rejectsThatNeverCommittedLeaveTheirFolder(TestDatabase database) {
        LadingRunner lading = LadingRunner.on(database, folder);
        String input = lading.file("t.csv", csv(ids(1, 100)).replace("\n35,245\n", "\n35,y\n"));
        database.execute(IdValueTable.KEYLESS);
        interrupt(database, input, "--max-rejects", "1");
        assertThat(folder.resolve("rejects/t.csv")).exists();
        lading.load(
                        input,
                        "--max-rejects",
                        "1",
                        "--rejects",
                        folder.resolve("other").toString())
                .exits(0);
        assertThat(folder.resolve("rejects")).isEmptyDirectory();
        assertThat(folder.resolve("other/t.csv")).hasContent("id,v\n35,y\n");
    }

    @OnBothServers
    void aTableThatCannotRollBackIsNeverDoubled(TestDatabase database) {
        LadingRunner lading = LadingRunner.on(database, folder);
        String input = lading.file("t.csv", csv(ids(1, 100)));
        boolean mariaDb = database.server().kind() == ServerKind.MARIADB;
        for (String engine : mariaDb ? List.of("MyISAM", "Aria") : List.of("MyISAM")) {
            database.execute("DROP TABLE IF EXISTS t, _lading_ledger", IdValueTable.KEYLESS + " ENGINE=" + engine);
            interrupt(database, input);
            assertThat(content(database)).isEmpty();
            lading.load(input).exits(0);
            assertThat(content(database)).isEqualTo(expected(ids(1, 100)));

            String more = lading.file("more/t.csv", csv(ids(101, 200)));
            assertThat(lading.plan(more).exits(0).text("notes")).contains("cannot roll back");
            BackgroundJob.stoppedAt(
                    database, lading, Moment.AFTER, 2, "COMMIT", more, "--chunk-rows", "10", "--max-rate", "40");
            assertThat(interrupt(database, more).err()).contains("part of the next chunk may be in");
            assertThat(lading.load(more).exits(1).err()).contains("10 more rows");
            database.execute("DELETE FROM t WHERE id > 150");
            assertThat(lading.load(more).exits(0).number("inserted")).isEqualTo(100);
            assertThat(content(database)).isEqualTo(expected(ids(1, 200)));
        }
    }
}
