package io.lading.endtoend.pipelines;

import static io.lading.endtoend.pipelines.PipelineFolder.CSV;
import static io.lading.endtoend.pipelines.PipelineFolder.TEXT;
import static io.lading.endtoend.pipelines.PipelineFolder.field;
import static io.lading.endtoend.pipelines.PipelineFolder.mappings;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.lading.harness.LadingRunner.Result;
import io.lading.testkit.OnBothServers;
import io.lading.testkit.OnMariaDb;
import io.lading.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;

/** What Hop's loader changes in silence arrives exactly, or stops the load. */
class HopValuesTest {
    private static final String ID = field("id", "Integer", "<format>#</format><decimal>.</decimal>");
    private static final String ID_AND_NOTE = ID + field("note", "String", "");

    @TempDir
    Path folder;

    @OnBothServers
    void fieldsReachTheirColumnsAndARerunLoadsAgain(TestDatabase database) {
        database.execute("CREATE TABLE t (order_id INT, order_date DATE, remark TEXT, note TEXT)");
        PipelineFolder desk = new PipelineFolder(database, folder);
        desk.file("in.csv", "id,day,note,unused\n7,31.01.2024,\"say \"\"hi\"\"\",x\n8,1.2.2024,,x\n");
        String fields = ID
                + field("day", "Date", "<format>dd.MM.yyyy</format>")
                + field("note", "String", "")
                + field("unused", "String", "");
        String loader = mappings("order_id:NUMBER:id", "order_date:DATE:day", "remark:STRING_ESC:note");

        Result result = desk.hop(CSV, fields, loader).exits(0);

        assertThat(desk.rows("*")).containsExactly("7|2024-01-31|say \"hi\"|null", "8|2024-02-01|null|null");
        assertThat(result.err()).contains("load.0 - Finished processing (I=0, O=2, R=2, W=2, U=0, E=0)");
        desk.hop(CSV, fields, loader).exits(0);
        assertThat(desk.rows("order_id")).containsExactly("7", "7", "8", "8");
    }

    @OnBothServers
    void textIsExactWhateverThePipesSyntax(TestDatabase database) {
        database.execute("CREATE TABLE t (id INT, note VARCHAR(20))");
        PipelineFolder desk = new PipelineFolder(database, folder);
        desk.file("in.csv", "id,note\n1,C:\\new\\\n2,\\N\n3,NULL\n4,\"a\tb\nc\"\n5,\"\"\n6,\n7,  \n8,é😀\n");
        String syntax = "<delimiter>${UNSET}</delimiter><enclosure/><escape_char/><loadCharSet>latin1</loadCharSet>";

        Result result =
                desk.hop(CSV, ID_AND_NOTE, syntax + mappings("id", "note")).exits(0);

        assertThat(desk.rows("*"))
                .containsExactly("1|C:\\new\\", "2|\\N", "3|NULL", "4|a\tb\nc", "5|", "6|null", "7|  ", "8|é😀");
        assertThat(result.err()).containsOnlyOnce("No effect here: delimiter, loadCharSet.");
    }

    @OnBothServers
    void numbersFollowTheirMasksAndKeepEveryDigit(TestDatabase database) {
        database.execute(
                "CREATE TABLE t (id INT, big DECIMAL(30,15), money DECIMAL(9,2), share DECIMAL(6,4), code TEXT)");
        PipelineFolder desk = new PipelineFolder(database, folder);
        desk.file(
                "in.csv",
                "id;big;money;share;code\n1;;1.234,50 €;12,5%;007\n2;12.349000000000001;(0,05 €);-100%;1,000\n");
        String german = "<decimal>,</decimal><group>.</group><currency>€</currency>";
        String fields = ID
                + field("big", "BigNumber", "<decimal>.</decimal>")
                + field("money", "Number", german + "<format>#,##0.00 ¤;(#,##0.00 ¤)</format>")
                + field("share", "Number", german + "<format>#.#%</format>")
                + field("code", "Integer", "<group>,</group>");

        desk.hop(TEXT, fields, mappings("id", "big:NUMBER", "money", "share:AUTO_FORMAT", "code:NUMBER"))
                .exits(0);

        assertThat(desk.rows("*"))
                .containsExactly("1|null|1234.50|0.1250|7", "2|12.349000000000001|-0.05|-1.0000|1000");
    }

    @OnBothServers
    void formatsDropWhatTheyAreAskedToAndTheBillCountsIt(TestDatabase database) {
        database.execute("CREATE TABLE t (a DATETIME(3), b DATETIME(3), c DATETIME(3), d VARCHAR(30), e DATETIME(3))");
        PipelineFolder desk = new PipelineFolder(database, folder);
        desk.file("in.csv", "at\n03/04/2024 12:30:59.999\n04/04/2024 00:00:00.000\n");
        String at = field("at", "Date", "<format>MM/dd/yyyy hh:mm:ss.SSS</format>");

        Result result = desk.hop(
                        CSV,
                        at,
                        mappings("a:OK:at", "b:TIMESTAMP:at", "c:DATE:at", "d:AUTO_FORMAT:at", "e:TIMESTAMP_MS:at"))
                .exits(0);

        assertThat(desk.rows("CONCAT_WS('|', a, b, c, d, e)"))
                .containsExactly(
                        "2024-03-04 12:30:59.999|2024-03-04 12:30:59.000|2024-03-04 00:00:00.000|2024-03-04|2024-03-04 12:30:59.999",
                        "2024-04-04 00:00:00.000|2024-04-04 00:00:00.000|2024-04-04 00:00:00.000|2024-04-04|2024-04-04 00:00:00.000");
        assertThat(result.text("notes"))
                .contains("\"b\": 1 value lost", "\"c\": 1 value lost", "\"d\": 1 value lost")
                .doesNotContain("\"a\"", "\"e\"");
    }

    @OnBothServers
    void booleansBytesAndTimestampsArrive(TestDatabase database) {
        database.execute("CREATE TABLE t (n INT, letter CHAR(1), raw VARBINARY(9), at DATETIME(6))");
        PipelineFolder desk = new PipelineFolder(database, folder);
        desk.file("in.csv", "on,raw,at\nY,abc,2024/01/31 10:00:00.123456000\nfalse,,\n");
        String fields = field("on", "Boolean", "") + field("raw", "Binary", "") + field("at", "Timestamp", "");

        desk.hop(CSV, fields, mappings("n:OK:on", "letter:OK:on", "raw", "at")).exits(0);

        assertThat(desk.rows("n, letter, HEX(raw), CONCAT(at)"))
                .containsExactly("0|N|null|null", "1|Y|616263|2024-01-31 10:00:00.123456");
    }

    @OnBothServers
    void eachBadRowIsNamedAndNoneIsLoaded(TestDatabase database) {
        database.execute("CREATE TABLE t (id INT, day DATE, ok INT, note VARCHAR(3))");
        PipelineFolder desk = new PipelineFolder(database, folder);
        String fields = ID
                + field("day", "Date", "<format>dd.MM.yyyy</format>")
                + field("ok", "Boolean", "")
                + field("note", "String", "");
        String loader = "<bulk_size>1</bulk_size>" + mappings("id", "day:DATE", "ok", "note");
        Map<String, String> columnByRow = Map.of(
                "1.9,01.01.2024,Y,a", "id",
                "2,30.02.2024,Y,a", "day",
                "2,01.01.2024 and more,Y,a", "day",
                "2,01.01.2024,maybe,a", "ok",
                "2,01.01.2024,Y,long", "note",
                "2,01.01.2024,Y", "null",
                "2,01.01.2024,Y,a,extra", "null");
        columnByRow.forEach((row, column) -> {
            desk.file("in.csv", "id,day,ok,note\n1,01.01.2024,Y,a\n" + row + "\n");

            Map<String, Object> reject =
                    desk.hop(CSV, fields, loader).exits(1).rejects().get(0);

            assertThat(reject.get("line") + " " + reject.get("column")).as(row).isEqualTo("3 " + column);
            assertThat(desk.rows("id")).isEmpty();
        });
    }

    @OnBothServers
    void duplicatesStopTheLoadUnlessReplaceOrIgnoreIsOn(TestDatabase database) {
        database.execute("CREATE TABLE t (id INT PRIMARY KEY, note VARCHAR(3))", "INSERT INTO t VALUES (1, 'old')");
        PipelineFolder desk = new PipelineFolder(database, folder);
        desk.file("in.csv", "id,note\n2,two\n1,new\n");
        String columns = mappings("id", "note");

        assertThat(desk.hop(CSV, ID_AND_NOTE, columns).exits(1).err()).contains("E=1)");
        assertThat(desk.rows("*")).containsExactly("1|old");
        assertThat(desk.hop(CSV, ID_AND_NOTE, "<ignore>Y</ignore>" + columns)
                        .exits(0)
                        .number("skipped"))
                .isOne();
        assertThat(desk.rows("*")).containsExactly("1|old", "2|two");
        desk.hop(CSV, ID_AND_NOTE, "<ignore>Y</ignore><replace>Y</replace>" + columns)
                .exits(0);
        assertThat(desk.rows("*")).containsExactly("1|new", "2|two");
    }

    @OnBothServers
    void fieldsAreTrimmedNulledAndDefaultedInBothSpellings(TestDatabase database) {
        database.execute("CREATE TABLE t (id INT, a TEXT, b TEXT, n DECIMAL(4,1))");
        PipelineFolder desk = new PipelineFolder(database, folder);
        desk.file("in.csv", "id;a;b;n\n1; x ; y ;2,5\n2;N/a  ;-;\"\"\n3;\"\";;?\n");
        String fields = ID
                + field("a", "String", "<trim_type>both</trim_type><nullif>n/A</nullif>")
                + field(
                        "b",
                        "String",
                        "<trim_type>left</trim_type><null_string>-</null_string><if_null_value>none</if_null_value>")
                + field("n", "Number", "<decimal>,</decimal><nullif>?</nullif><ifnull>0,5</ifnull>");

        desk.hop(TEXT, fields, mappings("id", "a", "b", "n")).exits(0);

        assertThat(desk.rows("*")).containsExactly("1|x|y |2.5", "2|null|none|0.5", "3||none|0.5");
    }

    @OnBothServers
    void lazyFieldsKeepTheFilesTextAndEncodingButNoZeros(TestDatabase database) throws IOException {
        database.execute("CREATE TABLE t (id VARCHAR(5), note VARCHAR(5) NOT NULL, day DATE)");
        PipelineFolder desk = new PipelineFolder(database, folder);
        Files.writeString(folder.resolve("in.csv"), "id,note,day\n007,été,\n008,,\n", ISO_8859_1);

        desk.hop(
                        CSV + "<lazy_conversion>Y</lazy_conversion>",
                        ID_AND_NOTE + field("day", "Date", ""),
                        "<loadCharSet>latin1</loadCharSet>" + mappings("id", "note", "day"))
                .exits(0);

        assertThat(desk.rows("*")).containsExactly("007|été|null", "008||null");
    }

    @OnMariaDb
    void theEscapeProtectsOnlyMarks(TestDatabase database) {
        database.execute("CREATE TABLE t (id INT, note TEXT)");
        PipelineFolder desk = new PipelineFolder(database, folder);
        desk.file("in.csv", "id;note\n1;C:\\new\\\n2;a\\;b\\\\c\n3;\"x\\\"y\\t\"\n4;\\N\n");

        desk.hop(TEXT + "<escapechar>\\</escapechar>", ID_AND_NOTE, mappings("id", "note"))
                .exits(0);

        assertThat(desk.rows("*")).containsExactly("1|C:\\new\\", "2|a;b\\c", "3|x\"y\\t", "4|\\N");
    }
}
