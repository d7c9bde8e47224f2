package io.lading.internal.stream.writer;

import static io.lading.harness.EventJson.envelope;
import static io.lading.harness.EventJson.insert;
import static io.lading.harness.EventJson.json;
import static io.lading.harness.EventJson.maxwell;
import static io.lading.harness.LadingRunner.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.lading.harness.LadingRunner;
import io.lading.testkit.OnBothServers;
import io.lading.testkit.OnMariaDb;
import io.lading.testkit.TestDatabase;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;

/** A source table with no key can hold equal rows, and each event is about one of them. */
class KeylessSourceTest {
    @TempDir
    Path folder;

    private static final String ALL = "SELECT * FROM t ORDER BY a, b";
    private static final String X = "{`a`:1,`b`:`x`}";
    private static final List<String> TWICE_LESS_ONE = List.of(insert(X), insert(X), envelope("d", X, "null"));

    private static String canal(String type, String rows) {
        return json(
                "{`database`:`d`,`table`:`t`,`pkNames`:null,`mysqlType`:{`a`:`int`,`b`:`varchar(9)`,`c`:`int`},`type`:`"
                        + type + "`,`data`:[" + rows + "]}");
    }

    @OnBothServers
    void equalRowsAreAddedUpdatedAndDeletedOneAtATime(TestDatabase database) {
        LadingRunner lading = LadingRunner.on(database, folder);
        for (String table :
                List.of("", "(a INT, b VARCHAR(9))", "(own SERIAL PRIMARY KEY, a INT, b VARCHAR(9), KEY (a))")) {
            database.execute("DROP TABLE IF EXISTS t", table.isEmpty() ? "DO 1" : "CREATE TABLE t " + table);
            String none = "{`a`:2,`b`:null}";
            List<String> events = new ArrayList<>(TWICE_LESS_ONE);
            events.addAll(List.of(
                    envelope("r", "null", none),
                    envelope("r", "null", none),
                    insert(none),
                    envelope("u", none, "{`a`:2,`b`:`y`}"),
                    envelope("d", none, "null"),
                    insert("{`a`:2,`b`:`Y`}"),
                    envelope("d", "{`a`:2,`b`:`Y`}", "null")));
            assertThat(lading.streamText("debezium", events, "--key", "a,b", "--again")
                            .exits(0)
                            .counts())
                    .containsExactly(6L, 1L, 3L, 0L, 0L);
            assertThat(rows(database, "SELECT a, b FROM t ORDER BY a, b")).containsExactly("1|x", "2|null", "2|y");
        }
    }

    @OnBothServers
    void aDeleteTakesTheRowThatHasItsOtherValuesToo(TestDatabase database) {
        String first = "{`a`:`1`,`b`:`x`,`c`:`1`}";
        String second = "{`a`:`1`,`b`:`x`,`c`:`2`}";
        LadingRunner.on(database, folder)
                .streamText(
                        "canal",
                        List.of(canal("INSERT", first + "," + second + "," + first), canal("DELETE", second)),
                        "--key",
                        "a,b")
                .exits(0);
        assertThat(rows(database, ALL)).containsExactly("1|x|1", "1|x|1");
    }

    @OnMariaDb
    void aUniqueKeyThatTheSourceLacksMakesTheSecondRowABadEvent(TestDatabase database) {
        database.execute("CREATE TABLE t (a INT, b VARCHAR(9), PRIMARY KEY (a, b))");
        String data = "`primary_key_columns`:[],`data`:" + X;
        List<String> events = List.of(maxwell("insert", data), maxwell("insert", data), maxwell("delete", data));
        LadingRunner lading = LadingRunner.on(database, folder);
        assertThat(lading.streamText("maxwell", events).exits(1).err()).contains("line 2", "no key");
        database.execute("ALTER TABLE t DROP PRIMARY KEY");
        lading.streamText("maxwell", events, "--key", "a,b").exits(0);
        assertThat(rows(database, ALL)).containsExactly("1|x");
    }

    @OnMariaDb
    void aKeyThatNoIndexEnforcesTakesReplaysButNoSecondRow(TestDatabase database) {
        database.execute("CREATE TABLE t (a INT, b VARCHAR(9))");
        LadingRunner lading = LadingRunner.on(database, folder);
        List<String> events = new ArrayList<>(List.of(insert(X), envelope("u", X, "{`a`:1,`b`:`y`}")));
        for (int run = 0; run < 2; run++) {
            lading.streamText("debezium", events, "--key", "a", "--again").exits(0);
        }
        events.add(insert("{`a`:1,`b`:`z`}"));
        assertThat(lading.streamText("debezium", events, "--key", "a").exits(1).err())
                .contains("line 3", "--key a,b");
        lading.streamText("debezium", events, "--key", "a,b").exits(0);
        assertThat(rows(database, ALL)).containsExactly("1|y", "1|z");
    }

    @OnMariaDb
    void flattenedRowsCanBeEqualToo(TestDatabase database) {
        List<String> events = Stream.of(false, false, true)
                .map(deleted -> json("{`a`:1,`b`:`x`,`__deleted`:`" + deleted + "`}"))
                .toList();
        LadingRunner.on(database, folder)
                .streamText("debezium-flat", events, "--table", "t", "--key", "a,b")
                .exits(0);
        assertThat(rows(database, ALL)).containsExactly("1|x");
    }

    @OnMariaDb
    void aSourceThatNamesItsKeyHasNoEqualRows(TestDatabase database) {
        LadingRunner.on(database, folder)
                .streamText("debezium", List.of(json(X) + "\t" + insert(X), json(X) + "\t" + insert(X)))
                .exits(0);
        assertThat(rows(database, ALL)).containsExactly("1|x");
    }

    @OnMariaDb
    void rowsThatWouldBeAddedTwiceAreRefusedUnlessThatIsAllowed(TestDatabase database) {
        database.execute("CREATE TABLE t (a INT, b VARCHAR(9))");
        LadingRunner guest = LadingRunner.asAccount(database, folder, "SELECT, INSERT, UPDATE, DELETE ON t");
        for (String option : List.of("--mode=insert", "--key=a,b")) {
            assertThat(guest.streamText("debezium", List.of(insert(X)), option)
                            .exits(1)
                            .err())
                    .contains("--allow at-least-once");
            assertThat(rows(database, ALL)).isEmpty();
            guest.streamText("debezium", List.of(insert(X)), option, "--allow", "at-least-once")
                    .exits(0);
            assertThat(rows(database, ALL)).containsExactly("1|x");
            database.execute("DELETE FROM t");
        }

        LadingRunner lading = LadingRunner.on(database, folder);
        lading.streamText("debezium", TWICE_LESS_ONE, "--key", "a,b").exits(0);
        assertThat(lading.streamText("debezium", List.of(insert(X), insert(X), insert(X)), "--key", "a,b")
                        .exits(1)
                        .err())
                .contains("--again");
        assertThat(rows(database, ALL)).containsExactly("1|x");
    }
}
