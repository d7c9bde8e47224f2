package io.lading.internal.load.resume;

import static io.lading.harness.IdValueTable.content;
import static io.lading.harness.IdValueTable.csv;
import static io.lading.harness.IdValueTable.expected;
import static io.lading.harness.IdValueTable.ids;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.lading.harness.BackgroundJob;
import io.lading.harness.IdValueTable;
import io.lading.harness.LadingRunner;
import io.lading.harness.LadingRunner.Result;
import io.lading.testkit.FaultProxy;
import io.lading.testkit.FaultProxy.Moment;
import io.lading.testkit.OnBothServers;
import io.lading.testkit.OnMariaDb;
import io.lading.testkit.TestDatabase;
import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;

class RepeatTest {
    @TempDir
    Path folder;

    private static void assertAlreadyLoaded(Result result) {
        assertThat(result.exits(0).text("status")).isEqualTo("already_loaded");
        assertThat(result.number("inserted")).isZero();
        assertThat(result.text("notes")).contains("--again");
    }

    @OnBothServers
    void aFileIsKnownByItsContent(TestDatabase database) {
        LadingRunner lading = LadingRunner.on(database, folder);
        String text = csv(List.of(1, 2, 2, 3));
        lading.loadText(text).exits(0);
        assertAlreadyLoaded(lading.loadText(text));
        assertAlreadyLoaded(lading.load(lading.file("renamed.csv", text), "--table", "t"));
        assertAlreadyLoaded(
                lading.call("load", "-", new ByteArrayInputStream(text.getBytes(UTF_8)), List.of("--table", "t")));
        lading.loadText(csv(List.of(4, 5, 5, 6))).exits(0);
        lading.loadText(text, "--again").exits(0);
        assertThat(content(database)).isEqualTo(expected(List.of(1, 2, 2, 3, 4, 5, 5, 6, 1, 2, 2, 3)));
    }

    @OnMariaDb
    void itsRowsMustStillBeThere(TestDatabase database) {
        LadingRunner lading = LadingRunner.on(database, folder);
        String text = csv(ids(1, 5));
        for (String table : List.of(IdValueTable.KEYED, IdValueTable.KEYLESS)) {
            for (String[] options : List.of(new String[0], new String[] {"--load-id", "monday"})) {
                database.execute("DROP TABLE IF EXISTS t, _lading_ledger", table, IdValueTable.ROW_ZERO);
                lading.loadText(text, options).exits(0);
                assertAlreadyLoaded(lading.loadText(text, options));
                database.execute("DELETE FROM t WHERE id = 3");
                assertThat(lading.loadText(text, options).exits(1).err()).contains("1 of its 5 rows");
                database.execute("DELETE FROM t WHERE id > 0");
                assertThat(lading.loadText(text, options).exits(0).number("inserted"))
                        .isEqualTo(5);
                assertThat(content(database)).isEqualTo(expected(ids(0, 5)));
            }
        }
    }

    @OnMariaDb
    void editedRowsAreItsOwnButOtherRowsWithItsKeysAreNot(TestDatabase database) {
        database.execute(IdValueTable.KEYED);
        LadingRunner lading = LadingRunner.on(database, folder);
        lading.loadText(csv(ids(1, 3))).exits(0);
        database.execute("UPDATE t SET v = 0 WHERE id = 2");
        assertAlreadyLoaded(lading.loadText(csv(ids(1, 3))));
        database.execute("TRUNCATE t", "INSERT INTO t VALUES (1, 0), (2, 0), (3, 0)");
        assertThat(lading.loadText(csv(ids(1, 3))).exits(1).err()).contains("3 of its 3 rows");
    }

    @OnBothServers
    void rejectsAndTriggersDoNotHideIt(TestDatabase database) {
        database.execute(
                "CREATE TABLE t (id INT, v INT, CHECK (id <> 3))",
                IdValueTable.ROW_ZERO,
                "CREATE TRIGGER more BEFORE INSERT ON t FOR EACH ROW SET NEW.v = NEW.v + 1");
        LadingRunner lading = LadingRunner.on(database, folder);
        String text = "id,v\n1,1\n2,x\n3,3\n4,4\n";
        assertThat(lading.loadText(text, "--max-rejects", "2").exits(0).number("rejected"))
                .isEqualTo(2);
        assertAlreadyLoaded(lading.loadText(text, "--max-rejects", "2"));
        assertThat(content(database)).containsExactly("0|0", "1|2", "4|5");
        assertThat(folder.resolve("rejects/t.csv")).content().contains("2,x", "3,3");
    }

    @OnMariaDb
    void aLoadIdStandsInForTheContent(TestDatabase database) {
        LadingRunner lading = LadingRunner.on(database, folder);
        lading.loadText(csv(ids(1, 2)), "--load-id", "monday").exits(0);
        assertAlreadyLoaded(lading.loadText(csv(ids(3, 4)), "--load-id", "monday"));
        lading.loadText(csv(ids(1, 2)), "--load-id", "tuesday").exits(0);
        assertAlreadyLoaded(lading.loadText(csv(ids(1, 2)), "--load-id", "monday"));
        assertThat(content(database)).isEqualTo(expected(List.of(1, 1, 2, 2)));
    }

    @OnMariaDb
    void aForcedLoadThatIsKilledAfterItsRenameIsNotDoneTwice(TestDatabase database) {
        LadingRunner lading = LadingRunner.on(database, folder);
        String input = lading.file("t.csv", csv(ids(1, 5)));
        BackgroundJob.stoppedAt(database, lading, Moment.AFTER, 1, "RENAME", input, "--again")
                .exits(3);
        assertThat(lading.load(input, "--again").exits(0).number("inserted")).isEqualTo(5);
        assertThat(content(database)).isEqualTo(expected(ids(1, 5)));
    }

    @OnBothServers
    void aFolderThatGainedAFileLoadsThatFileAlone(TestDatabase database) {
        LadingRunner lading = LadingRunner.on(database, folder);
        String files = folder.resolve("files").toString();
        lading.file("files/b.csv", csv(ids(1, 3)));
        lading.load(files, "--table", "t").exits(0);
        lading.file("files/a.csv", csv(ids(4, 5)));
        assertThat(lading.load(files, "--table", "t").exits(0).number("read")).isEqualTo(2);
        assertAlreadyLoaded(lading.load(files, "--table", "t"));
        assertThat(content(database)).isEqualTo(expected(ids(1, 5)));
    }

    @OnMariaDb
    void aPartitionIsPartOfAFileAndOfItsRejects(TestDatabase database) {
        database.execute("CREATE TABLE t (id INT, v INT, day VARCHAR(9))");
        LadingRunner lading = LadingRunner.on(database, folder);
        String files = folder.resolve("files").toString();
        lading.file("files/day=1/p.csv", "id,v\n1,1\n2,x\n");
        lading.load(files, "--table", "t", "--max-rejects", "1").exits(0);
        lading.file("files/day=a%2Fb/p.csv", "id,v\n1,1\n2,x\n");
        assertThat(lading.load(files, "--table", "t", "--max-rejects", "1")
                        .exits(0)
                        .number("read"))
                .isEqualTo(2);
        assertThat(folder.resolve("rejects/day=a%2Fb/p.csv")).hasContent("id,v\n2,x\n");
        String rejects = folder.resolve("rejects").toString();
        assertThat(lading.load(rejects, "--table", "t", "--mode", "overwrite")
                        .exits(1)
                        .err())
                .contains("holds a load's rejects");
    }

    @OnBothServers
    void aTwinIsTurnedAwayAndAnotherLoadWaitsItsTurn(TestDatabase database) {
        database.execute(IdValueTable.KEYLESS);
        LadingRunner lading = LadingRunner.on(database, folder);
        String input = lading.file("t.csv", csv(ids(1, 50)));
        String otherInput = lading.file("other/t.csv", csv(ids(51, 100)));
        BackgroundJob other = new BackgroundJob(() -> lading.load(otherInput));
        try (FaultProxy proxy = new FaultProxy(database)) {
            proxy.at(Moment.BEFORE, 2, "COMMIT", () -> {
                other.start();
                assertThat(lading.load(input, "--chunk-rows", "10").exits(3).err())
                        .contains("running already");
            });
            lading.through(proxy).load(input, "--chunk-rows", "10").exits(0);
        }
        other.await().exits(0);
        assertThat(content(database)).isEqualTo(expected(ids(1, 100)));
    }
}
