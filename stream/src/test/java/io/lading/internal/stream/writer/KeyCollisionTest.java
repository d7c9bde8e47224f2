package io.lading.internal.stream.writer;

import static io.lading.harness.EventJson.envelope;
import static io.lading.harness.EventJson.insert;
import static io.lading.harness.EventJson.json;
import static io.lading.harness.EventJson.lines;
import static io.lading.harness.EventJson.maxwell;
import static io.lading.harness.LadingRunner.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.lading.harness.LadingRunner;
import io.lading.harness.LadingRunner.Result;
import io.lading.testkit.OnBothServers;
import io.lading.testkit.OnMariaDb;
import io.lading.testkit.TestDatabase;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;

/** Rows that the source holds apart are never merged, while events that come twice do no harm. */
class KeyCollisionTest {
    @TempDir
    Path folder;

    private static final String ALL = "SELECT * FROM t ORDER BY 1, 2";
    private static final String NUMBERED = "CREATE TABLE t (k INT PRIMARY KEY, v VARCHAR(9))";
    private static final String CASE_BLIND =
            "CREATE TABLE t (k VARCHAR(9) COLLATE utf8mb4_general_ci PRIMARY KEY COMMENT 'kept', v VARCHAR(9))";

    private static String row(Object key, String value) {
        return "{`k`:" + (key instanceof String ? "`" + key + "`" : key) + ",`v`:`" + value + "`}";
    }

    private static String move(Object from, Object to, String value) {
        return envelope("u", row(from, value), row(to, value));
    }

    private static String delete(Object key, String value) {
        return envelope("d", row(key, value), "null");
    }

    @OnBothServers
    void aMoveOntoAnotherRowIsABadEvent(TestDatabase database) {
        database.execute(NUMBERED);
        LadingRunner lading = LadingRunner.on(database, folder);
        List<String> events = List.of(insert(row(7, "p")), insert(row(8, "q")), move(7, 8, "p"), move(8, 9, "q"));
        assertThat(lading.streamText("debezium", events).exits(1).err()).contains("line 3", "Another row has");
        assertThat(rows(database, ALL)).containsExactly("7|p", "8|q");

        lading.streamText("debezium", List.of(events.get(0), events.get(1), events.get(3), events.get(2)))
                .exits(0);
        assertThat(rows(database, ALL)).containsExactly("8|p", "9|q");

        List<String> onto = List.of(maxwell("update", "`data`:" + row(9, "p") + ",`old`:{`k`:8}"));
        lading.streamText("maxwell", onto).exits(1);
        lading.streamText("maxwell", onto, "--allow", "duplicate-keys").exits(0);
        assertThat(rows(database, ALL)).containsExactly("9|p");
    }

    @OnMariaDb
    void aSwapInOneMessageAndAMoveThatShowsNoValuesAreBadEvents(TestDatabase database) {
        database.execute(NUMBERED, "INSERT INTO t VALUES (7, 'p'), (8, 'q')");
        LadingRunner lading = LadingRunner.on(database, folder);
        lading.streamText(
                        "canal",
                        lines("{`database`:`d`,`table`:`t`,`pkNames`:[`k`],`type`:`UPDATE`,`data`:[" + row("8", "p")
                                + "," + row("7", "q") + "],`old`:[{`k`:`7`},{`k`:`8`}]}"))
                .exits(1);
        lading.streamText("debezium", List.of(envelope("u", "{`k`:7}", "{`k`:8}")))
                .exits(1);
        assertThat(rows(database, ALL)).containsExactly("7|p", "8|q");
    }

    @OnBothServers
    void movesThatComeAgainEndWithTheSameRows(TestDatabase database) {
        database.execute("CREATE TABLE t (k INT PRIMARY KEY, v VARCHAR(9), doc JSON, f FLOAT, g POINT, raw BLOB)");
        String rest = "`doc`:{`b`: 1,`a`:[]},`f`:0.1,`g`:`POINT(1 2)`,`raw`:`AP8=`}";
        List<String> events = List.of(
                maxwell("insert", "`data`:{`k`:7,`v`:`p`," + rest),
                maxwell("update", "`data`:{`k`:8,`v`:`p`," + rest + ",`old`:{`k`:7}"),
                maxwell("update", "`data`:{`k`:8,`v`:`P`," + rest + ",`old`:{`v`:`p`}"),
                maxwell("insert", "`data`:{`k`:7,`v`:`q`," + rest));
        LadingRunner lading = LadingRunner.on(database, folder);
        lading.streamText("maxwell", events).exits(0);
        for (int first = 0; first < events.size(); first++) {
            lading.streamText("maxwell", events.subList(first, events.size()), "--again")
                    .exits(0);
            assertThat(rows(database, "SELECT k, v FROM t ORDER BY k")).containsExactly("7|q", "8|P");
        }
    }

    @OnMariaDb
    void keysThatShiftAsDeletesAndInsertsKeepEveryRow(TestDatabase database) {
        database.execute(NUMBERED, "INSERT INTO t VALUES (7, 'p'), (8, 'q'), (9, 'r')");
        List<String> events = new ArrayList<>();
        for (int key = 7; key <= 9; key++) {
            String value = Character.toString('p' + key - 7);
            events.addAll(List.of(delete(key, value), json("{`k`:" + key + "}\tnull"), insert(row(key + 1, value))));
        }
        LadingRunner lading = LadingRunner.on(database, folder);
        lading.streamText("debezium", events, "--table", "t").exits(0);
        assertThat(rows(database, ALL)).containsExactly("8|p", "9|q", "10|r");

        // Without REPLICA IDENTITY FULL, an old row has blanks in place of its values.
        lading.streamText(
                        "debezium",
                        List.of(
                                delete(8, ""),
                                insert(row(1, "p")),
                                delete(1, ""),
                                delete(9, "q"),
                                insert(row(2, "q")),
                                envelope("u", "null", row(2, "s")),
                                delete(2, "s")))
                .exits(0);
        assertThat(rows(database, ALL)).containsExactly("10|r");
    }

    @OnBothServers
    void keysThatOnlyTheCollationHoldsEqualAreBadEventsUntilItIsChanged(TestDatabase database) {
        database.execute(CASE_BLIND);
        LadingRunner lading = LadingRunner.on(database, folder);
        List<String> events =
                List.of(insert(row("a", "1")), insert(row("A", "2")), insert(row("á", "3")), insert(row("a ", "4")));
        Result result = lading.streamText("debezium", events).exits(1);
        assertThat(result.err()).contains("line 2", "utf8mb4_general_ci");
        assertThat(rows(database, ALL)).containsExactly("a|1");

        String remedy = (String) result.rejects().get(0).get("remedy");
        database.execute(remedy.substring(remedy.indexOf("ALTER"), remedy.indexOf(';')));
        lading.streamText("debezium", events).exits(0);
        assertThat(rows(database, "SELECT * FROM t ORDER BY v")).containsExactly("a|1", "A|2", "á|3", "a |4");
        assertThat(rows(database, "SHOW CREATE TABLE t").get(0)).contains("kept");
    }

    @OnBothServers
    void noEventOfARejectedKeyTouchesTheRowThatItCollidesWith(TestDatabase database) {
        List<String> events = new ArrayList<>();
        IntStream.range(0, 40).forEach(n -> events.add(insert(row("a" + n, "kept"))));
        events.addAll(List.of(
                insert(row("A1", "x")),
                envelope("r", "null", row("á2", "x")),
                envelope("u", "null", row("A3", "x")),
                envelope("u", row("a4 ", "x"), row("a4 ", "y")),
                move("A5", "b", "x"),
                move("a6", "A7", "kept"),
                delete("A8", "x")));
        database.execute(CASE_BLIND);
        assertThat(LadingRunner.on(database, folder)
                        .streamText("debezium", events, "--max-rejects", "all")
                        .exits(0)
                        .counts())
                .containsExactly(40L, 0L, 0L, 0L, 7L);
        assertThat(rows(database, "SELECT COUNT(*), MIN(v), MAX(v) FROM t")).containsExactly("40|kept|kept");
    }

    @OnMariaDb
    void aCollisionIsFoundHoweverTheRowsAreWritten(TestDatabase database) {
        database.execute(CASE_BLIND);
        LadingRunner root = LadingRunner.on(database, folder);
        LadingRunner guest = LadingRunner.asAccount(database, folder, "SELECT, INSERT, UPDATE, DELETE ON t");
        for (String way : List.of("bulk", "sweep", "inline", "trigger")) {
            if (way.equals("trigger")) {
                database.execute("CREATE TRIGGER sees AFTER UPDATE ON t FOR EACH ROW SET @seen = 1");
            }
            for (boolean deletes : List.of(false, true)) {
                database.execute("DELETE FROM t", "INSERT INTO t SELECT CONCAT('a', seq), 'old' FROM seq_0_to_99");
                List<String> events = IntStream.range(0, 100)
                        .mapToObj(n -> (n == 50 ? "A" : "a") + n)
                        .map(key -> deletes ? delete(key, "old") : insert(row(key, "new")))
                        .toList();
                Result result = (way.equals("inline") ? guest : root)
                        .streamText(
                                "debezium",
                                events,
                                "--again",
                                "--max-rejects",
                                "1",
                                "--chunk-rows",
                                way.equals("sweep") ? "30" : "500")
                        .exits(0);
                assertThat(result.number("rejected")).as(way).isOne();
                assertThat(rows(database, "SELECT k FROM t WHERE v = 'old'"))
                        .as(way)
                        .containsExactly("a50");
            }
        }
    }

    @OnMariaDb
    void aCollisionIsNotHiddenByALaterDelete(TestDatabase database) {
        database.execute(CASE_BLIND);
        LadingRunner.on(database, folder)
                .streamText("debezium", List.of(insert(row("a", "1")), insert(row("A", "2")), delete("a", "1")))
                .exits(1);
        assertThat(rows(database, ALL)).containsExactly("a|1");
    }

    @OnBothServers
    void aKeyMayChangeItsCaseAndItsEventsMayComeAgain(TestDatabase database) {
        database.execute(CASE_BLIND);
        List<String> events = List.of(
                insert(row("a", "1")),
                envelope("r", "null", row("a", "1")),
                move("a", "A", "1"),
                envelope("u", row("A", "1"), row("A", "2")),
                insert(row("e", "3")),
                delete("e", "3"),
                insert(row("é", "4")),
                insert(row("i", "5")),
                envelope("u", "null", row("I", "6")));
        LadingRunner lading = LadingRunner.on(database, folder);
        for (int first : List.of(0, 0, 2, 5)) {
            lading.streamText("debezium", events.subList(first, events.size()), "--again")
                    .exits(0);
            assertThat(rows(database, ALL)).containsExactly("A|2", "é|4", "I|6");
        }
    }

    @OnMariaDb
    void aSourceThatGoesBackAtRandomCausesNoCollision(TestDatabase database) {
        database.execute(CASE_BLIND);
        for (int seed = 0; seed < Integer.getInteger("soak", 3); seed++) {
            Random random = new Random(seed);
            Map<String, String> source = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
            List<String> history = new ArrayList<>();
            List<String> events = new ArrayList<>();
            for (int step = 0; step < 200; step++) {
                history.add(change(source, random, "v" + step));
                int from = random.nextInt(25) == 0 ? Math.max(0, step - random.nextInt(40)) : step;
                events.add(history.get(step));
                events.addAll(from == step ? List.of() : history.subList(from, step + 1));
            }
            database.execute("DELETE FROM t");
            LadingRunner.on(database, folder)
                    .streamText("debezium", events, "--again")
                    .exits(0);
            assertThat(rows(database, ALL))
                    .as("seed %d", seed)
                    .isEqualTo(source.entrySet().stream()
                            .map(row -> row.getKey() + "|" + row.getValue())
                            .toList());
        }
    }

    /** Changes a source whose key ignores case, and returns the event. */
    private static String change(Map<String, String> source, Random random, String value) {
        String key = (random.nextBoolean() ? "k" : "K") + random.nextInt(10);
        String held = source.keySet().stream()
                .filter(key::equalsIgnoreCase)
                .findFirst()
                .orElse(null);
        if (held == null) {
            source.put(key, value);
            return insert(row(key, value));
        }
        String old = source.remove(held);
        if (random.nextInt(3) == 0) {
            return delete(held, old);
        }
        String wanted = (random.nextBoolean() ? "k" : "K") + random.nextInt(10);
        String now = source.containsKey(wanted) ? key : wanted;
        source.put(now, value);
        return envelope("u", row(held, old), row(now, value));
    }

    @OnMariaDb
    void aDeleteDoesNotGoByTheFillersOfPostgresql(TestDatabase database) {
        database.execute(
                "CREATE TABLE t (k INT UNIQUE, v VARCHAR(9) UNIQUE)", "INSERT INTO t VALUES (0, 'p'), (7, 'q')");
        LadingRunner lading = LadingRunner.on(database, folder);
        List<String> blankText = List.of(delete(7, "").replace("mysql", "postgresql"));
        List<String> zero = lines("{`v`:`q`}\t" + delete(0, "q").replace("mysql", "postgresql"));
        assertThat(lading.streamText("debezium", blankText, "--key", "v")
                        .exits(1)
                        .err())
                .contains("REPLICA IDENTITY");
        assertThat(lading.streamText("debezium", zero, "--key", "k").exits(1).err())
                .contains("REPLICA IDENTITY");
        lading.streamText("debezium", blankText, "--key", "k").exits(0);
        assertThat(rows(database, ALL)).containsExactly("0|p");
        lading.streamText("debezium", List.of(delete(0, "").replace("mysql", "postgresql")), "--key", "k")
                .exits(0);
        assertThat(rows(database, ALL)).isEmpty();
    }

    @OnMariaDb
    void plainRecordsMergeOnlyWhereThatIsAllowed(TestDatabase database) {
        database.execute(CASE_BLIND);
        LadingRunner lading = LadingRunner.on(database, folder);
        List<String> events = lines(row("a", "1"), row("A", "2"));
        lading.streamText("jsonl", events, "--table", "t").exits(1);
        lading.streamText("jsonl", events, "--table", "t", "--allow", "duplicate-keys")
                .exits(0);
        assertThat(rows(database, ALL)).containsExactly("a|2");
    }

    @OnMariaDb
    void aFlattenedDocumentGoesByItsMessagesKey(TestDatabase database) {
        database.execute(
                "CREATE TABLE t (id VARCHAR(9) PRIMARY KEY, _id VARCHAR(9))",
                "CREATE TABLE u (_id VARCHAR(9) PRIMARY KEY, id INT)");
        List<String> events =
                lines("{`id`:`a3`}\t{`_id`:`a3`,`id`:`8`}", "{`id`:`a4`}\t{`_id`:`a4`,`id`:`8`}", "{`id`:`a3`}\tnull");
        LadingRunner lading = LadingRunner.on(database, folder);
        lading.streamText("debezium-flat", events, "--table", "t").exits(0);
        lading.streamText("debezium-flat", events, "--table", "u").exits(0);
        assertThat(rows(database, "SELECT * FROM t, u")).containsExactly("a4|a4|a4|8");

        String source = "`source`:{`connector`:`mongodb`,`db`:`d`,`collection`:`t`}}";
        List<String> envelopes =
                lines("{`op`:`c`,`after`:`{\\`_id\\`:\\`a5\\`}`," + source, "{`id`:`\\`a4\\``}\t{`op`:`d`," + source);
        assertThat(lading.streamText("debezium", envelopes, "--table", "t", "--max-rejects", "2")
                        .exits(0)
                        .rejects())
                .hasSize(2)
                .allSatisfy(reject -> assertThat(reject.toString()).contains("MongoDB", "ExtractNewDocumentState"));
    }

    @OnMariaDb
    void aRowThatAForeignKeyChangedWithNoEventIsStillDeleted(TestDatabase database) {
        database.execute("CREATE TABLE t (id INT PRIMARY KEY, parent INT)");
        List<String> events = List.of(
                insert("{`id`:1,`parent`:5}"),
                envelope("d", "{`id`:1,`parent`:5}", "null"),
                insert("{`id`:2,`parent`:5}"),
                envelope("d", "{`id`:2,`parent`:null}", "null"),
                insert("{`id`:3,`parent`:6}"));
        LadingRunner.on(database, folder).streamText("debezium", events).exits(0);
        assertThat(rows(database, "SELECT id FROM t")).containsExactly("3");
    }
}
