package io.lading.internal.stream.event;

import static io.lading.harness.EventJson.envelope;
import static io.lading.harness.EventJson.insert;
import static io.lading.harness.EventJson.json;
import static io.lading.harness.EventJson.lines;
import static io.lading.harness.LadingRunner.rows;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.lading.harness.EventJson;
import io.lading.harness.LadingRunner;
import io.lading.harness.LadingRunner.Result;
import io.lading.testkit.OnBothServers;
import io.lading.testkit.OnMariaDb;
import io.lading.testkit.TestDatabase;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;

/** What each kind of event does to a table. */
class EventFormatsTest {
    private static final String TABLE = "CREATE TABLE t (id INT PRIMARY KEY, v VARCHAR(40), w VARCHAR(40) DEFAULT 'w')";
    private static final String ALL = "SELECT * FROM t ORDER BY id";

    @TempDir
    Path folder;

    @OnBothServers
    void envelopesMirrorTheirSource(TestDatabase database) {
        database.execute(TABLE, "INSERT INTO t VALUES (1, 'old', 'old'), (9, 'gone', 'gone')");
        Result result = LadingRunner.on(database, folder)
                .streamText(
                        "debezium",
                        lines(
                                "{`ts_ms`:1}",
                                "{`status`:`BEGIN`,`id`:`5:9`}",
                                "{`databaseName`:`depot`,`ddl`:`ALTER TABLE t ADD x INT`,`tableChanges`:[]}",
                                "{`op`:`m`,`message`:{}}",
                                envelope("r", "null", "{`id`:1,`v`:`a`,`w`:`b`}"),
                                insert("{`id`:2,`v`:`c`}"),
                                insert("{`id`:3,`v`:`d`,`w`:`e`}"),
                                envelope("u", "{`id`:1}", "{`w`:null}"),
                                envelope("u", "{`id`:3,`v`:`d`,`w`:`e`}", "{`id`:4,`v`:`d`,`w`:`e`}"),
                                envelope("d", "{`id`:9,`v`:``,`w`:null}", "null"),
                                "null",
                                "{`schema`:null,`payload`:null}",
                                envelope("t", "null", "null")),
                        "--allow",
                        "skipped-truncate")
                .exits(0);
        assertThat(rows(database, ALL)).containsExactly("1|a|null", "2|c|w", "4|d|e");
        assertThat(result.number("read")).isEqualTo(13);
        assertThat(result.text("notes"))
                .contains(
                        "Heartbeats",
                        "Transaction markers",
                        "Schema changes",
                        "Logical messages",
                        "Tombstones",
                        "truncate of depot.t");
    }

    @OnMariaDb
    void aTruncateEmptiesTheTableIfAsked(TestDatabase database) {
        database.execute(TABLE);
        Result result = LadingRunner.on(database, folder)
                .streamText(
                        "debezium",
                        List.of(insert("{`id`:1}"), envelope("t", "null", "null"), insert("{`id`:2}")),
                        "--truncate")
                .exits(0);
        assertThat(rows(database, ALL)).containsExactly("2|null|w");
        assertThat(result.number("removed")).isOne();
    }

    @OnBothServers
    void everyFormOfThePlaceholderKeepsItsValue(TestDatabase database) {
        database.execute(
                "CREATE TABLE t (id INT PRIMARY KEY, n INT, a TEXT, b BLOB, c JSON, d JSON, e JSON, f JSON, g JSON)",
                "INSERT INTO t VALUES (1, 0, 'a', 'b', '1', '2', '3', '4', '5')");
        String text = "__debezium_unavailable_value";
        byte[] bytes = text.getBytes(UTF_8);
        String unsent = ",`a`:`" + text + "`,`b`:`" + Base64.getEncoder().encodeToString(bytes) + "`,`c`:[`" + text
                + "`],`d`:" + Arrays.toString(bytes) + ",`e`:[`" + UUID.nameUUIDFromBytes(bytes) + "`],`f`:{`" + text
                + "`:`" + text + "`},`g`:`" + text + "`}";
        Result result = LadingRunner.on(database, folder)
                .streamText(
                        "debezium",
                        List.of(
                                envelope("u", "null", "{`id`:1,`n`:1,`a`:`new`}"),
                                envelope("u", "null", "{`id`:1,`n`:2" + unsent),
                                insert("{`id`:2,`n`:3" + unsent)))
                .exits(1);
        assertThat(rows(database, ALL)).containsExactly("1|2|new|b|1|2|3|4|5");
        assertThat(result.rejects().get(0)).containsEntry("line", 3);
    }

    @OnMariaDb
    void thePlaceholderInAnArrayOfFloatsOrDecimalsKeepsItsValue(TestDatabase database) {
        database.execute(
                "CREATE TABLE t (id INT PRIMARY KEY, a JSON, b JSON, c JSON, d JSON)",
                "INSERT INTO t VALUES (1, '1', '2', '3', '4')");
        String row = "{`id`:1,`a`:" + placeholderAs(letter -> letter + ".0")
                + ",`b`:" + placeholderAs(letter -> unscaled(100 * letter))
                + ",`c`:" + placeholderAs(letter -> "{`scale`:0,`value`:" + unscaled(letter) + "}")
                + ",`d`:" + placeholderAs(letter -> letter + ".5") + "}";
        LadingRunner.on(database, folder)
                .streamText("debezium", List.of(envelope("u", "null", row)))
                .exits(0);
        assertThat(rows(database, "SELECT a, b, c, LEFT(d, 5) FROM t")).containsExactly("1|2|3|[95.5");
    }

    @OnMariaDb
    void aStringThatCannotBeDecodedIsShownWithoutItsQuotes(TestDatabase database) {
        Result result = LadingRunner.on(database, folder)
                .streamText("debezium", List.of(insert("{`id`:1,`v`:`!`}")), "--source-type", "v=Decimal:2")
                .exits(1);
        assertThat(result.rejects().get(0)).containsEntry("value", "!");
    }

    private static String placeholderAs(IntFunction<String> element) {
        return "__debezium_unavailable_value".chars().mapToObj(element).collect(Collectors.joining(",", "[", "]"));
    }

    private static String unscaled(int digits) {
        return "`"
                + Base64.getEncoder().encodeToString(BigInteger.valueOf(digits).toByteArray()) + "`";
    }

    @OnMariaDb
    void aClashOnASecondUniqueKeyOverwritesNothing(TestDatabase database) {
        database.execute("CREATE TABLE t (id INT PRIMARY KEY, v INT UNIQUE)", "INSERT INTO t VALUES (1, 1), (2, 2)");
        LadingRunner.on(database, folder)
                .streamText(
                        "debezium",
                        Stream.of("1,`v`:3", "2,`v`:1", "1,`v`:2", "5,`v`:2")
                                .map(row -> insert("{`id`:" + row + "}"))
                                .toList())
                .exits(1);
        assertThat(rows(database, ALL)).containsExactly("1|2", "2|1");
    }

    @OnMariaDb
    void flatRowsDeleteAndTheirMetadataNeedsNoColumn(TestDatabase database) {
        database.execute(
                "CREATE TABLE t (id INT PRIMARY KEY, v TEXT, __op CHAR(1))", "INSERT INTO t (id) VALUES (7), (8), (9)");
        LadingRunner lading = LadingRunner.on(database, folder);
        List<String> events = lines(
                "{`id`:1,`v`:`a`,`__deleted`:`false`,`__op`:`c`,`__table`:`t`,`__source_ts_ms`:5}",
                "{`id`:7,`v`:null,`__deleted`:`true`,`__table`:`t`}",
                "{`id`:8,`__op`:`d`,`__table`:`t`}",
                "null");
        assertThat(lading.streamText("debezium-flat", events).exits(1).err()).contains("line 4", "--skip-tombstones");
        lading.streamText("debezium-flat", events, "--skip-tombstones").exits(0);
        assertThat(rows(database, ALL)).containsExactly("1|a|c", "9|null|null");

        lading.streamText(
                        "debezium-flat",
                        lines("{`id`:9}\tnull", "{`id`:2}\t{`v`:\t`b`}", "1\tnull"),
                        "--table",
                        "t",
                        "--key",
                        "id")
                .exits(0);
        assertThat(rows(database, ALL)).containsExactly("2|b|null");
    }

    @OnMariaDb
    void plainRecordsGoIntoTheTableOfTheirFile(TestDatabase database) {
        LadingRunner lading = LadingRunner.on(database, folder);
        String input = lading.file(
                "t.jsonl", json("{`id`:1,`op`:`d`,`after`:`x`}\n{`id`:2,`op`:`c`}\n{`id`:2,`__deleted`:true}"));
        lading.stream("jsonl", input, "--key", "id", "--map", "later=after").exits(0);
        assertThat(rows(database, "SELECT id, op, later FROM t")).containsExactly("1|d|x");
        assertThat(lading.stream("debezium", lading.file("u.jsonl", json("{`id`:1}")))
                        .exits(1)
                        .err())
                .contains("debezium-flat");
    }

    @OnBothServers
    void maxwellMovesRowsAndCanLeaveNullsOut(TestDatabase database) {
        database.execute(TABLE);
        String start = "{`database`:`d`,`table`:`t`,`type`:";
        LadingRunner lading = LadingRunner.on(database, folder);
        List<String> events = lines(
                start + "`bootstrap-start`,`data`:{}}",
                start + "`bootstrap-insert`,`data`:{`id`:1,`v`:`a`,`w`:`b`}}",
                start + "`insert`,`data`:{`id`:2,`v`:`c`}}",
                start + "`table-alter`,`sql`:`ALTER TABLE t ADD x INT`}",
                start + "`update`,`data`:{`id`:3,`v`:`d`},`old`:{`id`:1,`v`:`a`}}",
                start + "`delete`,`data`:{`id`:2,`v`:`c`}}");
        assertThat(lading.streamText("maxwell", events).exits(0).text("notes")).contains("table-alter d.t");
        assertThat(rows(database, ALL)).containsExactly("3|d|b");
        database.execute("DELETE FROM t");
        assertThat(lading.streamText("maxwell", events, "--missing-is-null")
                        .exits(0)
                        .text("notes"))
                .contains("starts over");
        assertThat(rows(database, ALL)).containsExactly("3|d|null");
    }

    @OnMariaDb
    void aColumnThatIsNotStreamedIsNeverMissing(TestDatabase database) {
        database.execute(TABLE, "INSERT INTO t VALUES (1, 'a', 'b')");

        LadingRunner.on(database, folder)
                .streamText("jsonl", lines("{`id`:1,`w`:`c`}"), "--table", "t", "--only", "id,v", "--missing-is-null")
                .exits(0);

        assertThat(rows(database, ALL)).containsExactly("1|null|b");
    }

    @OnBothServers
    void aCanalMessageIsAppliedWholeOrNotAtAll(TestDatabase database) {
        database.execute(TABLE);
        String start = "{`database`:`d`,`table`:`t`,`pkNames`:[`id`],`mysqlType`:{`id`:`int`,`v`:`text`},`type`:";
        Result result = LadingRunner.on(database, folder)
                .streamText(
                        "canal",
                        lines(
                                start + "`INSERT`,`data`:[{`id`:`9`}]}",
                                start + "`TRUNCATE`,`isDdl`:true,`data`:null}",
                                start + "`INSERT`,`data`:[{`id`:`1`,`v`:`a`},{`id`:`2`,`v`:`b`},{`id`:`3`,`v`:null}]}",
                                start
                                        + "`UPDATE`,`data`:[{`id`:`1`,`v`:`x`},{`id`:`4`,`v`:`b`}],`old`:[{`id`:`1`,`v`:`a`},{`id`:`2`}]}",
                                start + "`DELETE`,`data`:[{`id`:`3`,`v`:null}]}",
                                start + "`ALTER`,`isDdl`:true,`data`:null}",
                                start + "`INSERT`,`data`:[{`id`:`5`},{`id`:`six`}]}"),
                        "--truncate",
                        "--max-rejects",
                        "1")
                .exits(0);
        assertThat(rows(database, ALL)).containsExactly("1|x|w", "4|b|w");
        assertThat(result.number("rejected")).isOne();
    }

    @OnBothServers
    void insertModeLogsEveryEvent(TestDatabase database) {
        LadingRunner.on(database, folder)
                .streamText(
                        "debezium",
                        List.of(
                                insert("{`id`:1,`v`:`a`}"),
                                "",
                                envelope("u", "{`id`:1,`v`:`a`}", "{`id`:2,`v`:`b`}"),
                                envelope("d", "{`id`:2,`v`:`b`}", "null"),
                                "null"),
                        "--mode",
                        "insert",
                        "--table",
                        "${source.db}_log",
                        "--set",
                        "op=@operation",
                        "--set",
                        "at=@position",
                        "--set",
                        "line=@line",
                        "--set",
                        "pos=@source.pos",
                        "--set",
                        "site=eu",
                        "--set",
                        "seen=@now")
                .exits(0);
        assertThat(rows(
                        database,
                        "SELECT id, v, op, at, line, pos, site FROM depot_log WHERE seen > '2020-01-01' ORDER BY at"))
                .containsExactly("1|a|insert|1|1|4410|eu", "2|b|update|2|3|4410|eu", "2|b|delete|3|4|4410|eu");
    }

    @OnMariaDb
    void aSetColumnIsNotMappedOrLeftOutWithAFieldOfItsName(TestDatabase database) {
        LadingRunner.on(database, folder)
                .streamText(
                        "debezium",
                        List.of(insert("{`id`:1,`op`:`own`,`v`:2}")),
                        "--key",
                        "id",
                        "--only",
                        "id",
                        "--map",
                        "mine=op",
                        "--set",
                        "op=@operation")
                .exits(0);
        assertThat(rows(database, ALL)).containsExactly("1|own|insert");
    }

    @OnMariaDb
    void sourceTablesOfOneNameAreNotMixedEvenByASecondRun(TestDatabase database) {
        LadingRunner lading = LadingRunner.on(database, folder);
        List<String> events = List.of(insert("{`id`:1}"), insert("{`id`:2}").replace("depot", "shop"));
        for (int run = 0; run < 2; run++) {
            assertThat(lading.streamText("debezium", events, "--key", "id")
                            .exits(1)
                            .err())
                    .contains("shop.t", "${source.db}");
            assertThat(rows(database, ALL)).containsExactly("1");
        }
        String other = lading.file("other.jsonl", events.get(1) + "\n");
        assertThat(lading.stream("debezium", other, "--key", "id").exits(1).err())
                .contains("shop.t");
        database.execute("DROP TABLE t");
        lading.stream("debezium", other, "--key", "id").exits(0);
        assertThat(rows(database, ALL)).containsExactly("2");
        lading.streamText("debezium", events, "--key", "id", "--table", "${source.db}_${source.table}")
                .exits(0);
        assertThat(rows(database, "SELECT * FROM depot_t, shop_t")).containsExactly("1|2");
    }

    @OnMariaDb
    void tablesAndColumnsAreMadeOnlyWhereAllowed(TestDatabase database) {
        LadingRunner lading = LadingRunner.on(database, folder);
        String id = "{`field`:`id`,`type`:`int32`}";
        List<String> events = List.of(
                EventJson.typed(id, "{`id`:1}"),
                EventJson.typed(
                        id + ",{`field`:`day`,`type`:`int32`,`name`:`io.debezium.time.Date`}", "{`id`:2,`day`:1}"),
                EventJson.typed(id, "{`id`:3}"));
        assertThat(lading.streamText("debezium", events, "--no-create").exits(1).err())
                .contains("no table t");
        database.execute("CREATE TABLE t (id INT PRIMARY KEY)");
        lading.streamText("debezium", events).exits(1);
        lading.streamText("debezium", events, "--evolve").exits(0);
        assertThat(rows(database, ALL)).containsExactly("1|null", "2|1970-01-02", "3|null");
    }

    @OnMariaDb
    void aDamagedEventIsRejectedAndNeverCrashesTheStream(TestDatabase database) {
        database.execute("CREATE TABLE t (id INT PRIMARY KEY, v DECIMAL(9,2), g GEOMETRY, s TEXT)");
        String whole = EventJson.typed(
                "{`field`:`v`,`type`:`bytes`,`name`:`org.apache.kafka.connect.data.Decimal`,`parameters`:{`scale`:`2`}}",
                "{`id`:1,`v`:`B88=`,`g`:{`wkb`:`AQEAAAAAAAAAAAAkQAAAAAAAADRA`,`srid`:0},`s`:`\\ud83d\\ude00`}");
        List<String> events = new ArrayList<>(List.of(whole));
        for (int at = 1; at < whole.length(); at++) {
            events.add(whole.substring(0, at));
            for (String other : List.of("", "9", "\"", "}", "[")) {
                events.add(whole.substring(0, at) + other + whole.substring(at + 1));
            }
        }
        events.addAll(List.of("[".repeat(2000), "7", whole + whole, insert("{`id`:1,`id`:2}"), whole));
        Result result = LadingRunner.on(database, folder)
                .streamText("debezium", events, "--table", "t", "--max-rejects", "all")
                .exits(0);
        assertThat(result.number("read")).isEqualTo(events.size());
        assertThat(result.number("rejected")).isGreaterThan(whole.length());
        assertThat(rows(database, "SELECT v, s FROM t WHERE id = 1")).containsExactly("19.99|😀");
    }

    @OnMariaDb
    void senselessOptionsAreWrongCalls(TestDatabase database) {
        LadingRunner lading = LadingRunner.on(database, folder);
        for (String options : List.of(
                "--mode sync",
                "--max-rejects 1%",
                "--table ${table}",
                "--table ${topic}",
                "--source-type v=Decimal",
                "--source-type v=Day",
                "--mode insert --truncate",
                "--atomic")) {
            lading.streamText("debezium", List.of(insert("{`id`:1}")), options.split(" "))
                    .exits(2);
        }
        lading.streamText("csv", List.of()).exits(2);
        assertThat(rows(database, "SHOW TABLES")).isEmpty();
    }
}
