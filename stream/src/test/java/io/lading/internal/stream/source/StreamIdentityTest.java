package io.lading.internal.stream.source;

import static io.lading.harness.EventJson.json;
import static io.lading.harness.LadingRunner.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.lading.harness.EventJson;
import io.lading.harness.LadingRunner;
import io.lading.harness.LadingRunner.Result;
import io.lading.testkit.OnMariaDb;
import io.lading.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;

/** When two files with the same lines are one input, and when they are two. */
class StreamIdentityTest {
    private static final String LOG = "CREATE TABLE t (id INT, v INT, day VARCHAR(200))";
    private static final String SWITCH = "CREATE TABLE t (id INT PRIMARY KEY, v INT)";
    private static final String ON = json("{`id`:1,`v`:1}\n");
    private static final String OFF = json("{`id`:1,`v`:0}\n");

    @TempDir
    Path folder;

    private static Result stream(LadingRunner lading, String input, String... options) {
        return lading.stream(
                "jsonl",
                input,
                Stream.concat(Stream.of("--table=t"), Stream.of(options)).toArray(String[]::new));
    }

    private static long append(LadingRunner lading, String input, String option) {
        return stream(lading, input, "--mode=insert", option).exits(0).number("inserted");
    }

    @OnMariaDb
    void eachConstantHasAPositionOfItsOwn(TestDatabase database) {
        database.execute(LOG);
        LadingRunner lading = LadingRunner.on(database, folder);
        String input = lading.file("a", ON);
        assertThat(Stream.of("--label=none", "--set=day=mon", "--set=day=tue", "--set=day=mon", "--label=again")
                        .map(option -> append(lading, input, option)))
                .containsExactly(1L, 1L, 1L, 0L, 0L);
        assertThat(rows(database, "SELECT day FROM t")).containsExactly("null", "mon", "tue");
    }

    @OnMariaDb
    void aNameThatTheRowsHoldTellsFilesApartButARenamedFileCarriesOn(TestDatabase database) throws IOException {
        database.execute(LOG);
        LadingRunner lading = LadingRunner.on(database, folder);
        String monday = lading.file("mon", ON);
        String tuesday = lading.file("tue", ON);
        assertThat(Stream.of(monday, tuesday, monday, tuesday).map(file -> append(lading, file, "--set=day=@file")))
                .containsExactly(1L, 1L, 0L, 0L);

        Files.move(Path.of(monday), folder.resolve("mon.1"));
        assertThat(append(lading, lading.file("mon.1", ON + OFF), "--set=day=@file"))
                .isOne();
    }

    @OnMariaDb
    void otherOptionsApplyToTheLinesThatAreLeftAndAreNeverIgnored(TestDatabase database) {
        database.execute(LOG);
        LadingRunner lading = LadingRunner.on(database, folder);
        String input = lading.file("a", ON + json("{`id`:2,`odd`:0}\n"));
        stream(lading, input, "--mode=insert").exits(1);
        assertThat(append(lading, input, "--exclude=odd")).isOne();
        assertThat(append(lading, input, "--exclude=odd")).isZero();

        assertThat(stream(lading, input, "--mode=insert", "--only=id").exits(1).err())
                .contains("other options", "--again");
        stream(lading, input, "--mode=insert", "--only=id", "--again").exits(0);
        assertThat(database.value("SELECT COUNT(*) FROM t")).isEqualTo("4");

        database.execute("DROP TABLE t", SWITCH);
        stream(lading, input, "--only=id").exits(0);
        stream(lading, input, "--exclude=odd").exits(0);
        assertThat(rows(database, "SELECT * FROM t")).containsExactly("1|1", "2|null");
    }

    @OnMariaDb
    void onOffOnEndsOnUnderAnyNames(TestDatabase database) {
        for (List<String> names : List.of(List.of("a", "b", "c"), List.of("d", "d", "d"))) {
            database.execute("DROP TABLE IF EXISTS t, _lading_ledger", SWITCH);
            LadingRunner lading = LadingRunner.on(database, folder);
            stream(lading, lading.file(names.get(0), ON)).exits(0);
            stream(lading, lading.file(names.get(1), OFF)).exits(0);
            stream(lading, lading.file(names.get(2), ON)).exits(0);
            assertThat(database.value("SELECT v FROM t")).isEqualTo("1");
        }
    }

    @OnMariaDb
    void theVeryFilesThatWereAppliedAreNotAppliedAgain(TestDatabase database) throws IOException {
        database.execute(SWITCH);
        LadingRunner lading = LadingRunner.on(database, folder);
        List<String> files = List.of(
                lading.file("a", ON),
                lading.file("b", OFF),
                lading.file("c", ON),
                lading.file("d", ON.replace("1}", "7}")));
        files.forEach(file -> stream(lading, file).exits(0));

        files.forEach(
                file -> assertThat(stream(lading, file).exits(0).text("status")).isEqualTo("already_loaded"));
        stream(lading, Files.move(folder.resolve("b"), folder.resolve("b.1")).toString())
                .exits(0);

        assertThat(database.value("SELECT v FROM t")).isEqualTo("7");
    }

    @OnMariaDb
    void aLaterFileDoesNotMergeAnotherDatabasesTableOfTheSameName(TestDatabase database) {
        database.execute(SWITCH);
        LadingRunner lading = LadingRunner.on(database, folder);
        lading.stream("debezium", lading.file("a", EventJson.numbered(1, 1))).exits(0);
        String other = lading.file("b", EventJson.numbered(2, 2).replace("depot", "shop"));

        assertThat(lading.stream("debezium", other).exits(1).err()).contains("${source.table}");
        lading.stream("debezium", other, "--table=${source.table}").exits(0);

        assertThat(database.value("SELECT COUNT(*) FROM t")).isEqualTo("2");
    }

    @OnMariaDb
    void aCopyOfEventsThatSayWhenTheyHappenedIsNotNew(TestDatabase database) {
        database.execute(SWITCH);
        LadingRunner lading = LadingRunner.on(database, folder);
        String change = json("{`database`:`d`,`table`:`t`,`type`:`insert`,`ts`:%d,`data`:{`id`:1,`v`:%d}}\n");
        lading.stream("maxwell", lading.file("a", change.formatted(1700000001, 1)))
                .exits(0);
        lading.stream("maxwell", lading.file("b", change.formatted(1700000002, 0)))
                .exits(0);
        assertThat(lading.stream("maxwell", lading.file("copy", change.formatted(1700000001, 1)))
                        .exits(0)
                        .text("status"))
                .isEqualTo("already_loaded");
        assertThat(database.value("SELECT v FROM t")).isEqualTo("0");
    }
}
