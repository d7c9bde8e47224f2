package io.lading.endtoend.sqoop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.lading.harness.LadingRunner;
import io.lading.testkit.OnBothServers;
import io.lading.testkit.OnMariaDb;
import io.lading.testkit.TestDatabase;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.io.TempDir;

class ExportTest {
    private static final String PAIRS = "id INT PRIMARY KEY, v VARCHAR(20)";

    @TempDir
    Path folder;

    @OnBothServers
    void readsEachTypeAsSqoopWritesIt(TestDatabase database) {
        SqoopRunner sqoop = SqoopRunner.into(
                database,
                folder,
                "id INT, s VARCHAR(9), d DECIMAL(9,2), f DOUBLE, flag TINYINT(1), b BIT(1),"
                        + " day DATE, clock TIME, at DATETIME(3), bytes VARBINARY(9)");
        sqoop.export("""
                1, é ,1.5E+2,1.0E-5,true,on,2023-1-5,1:2:3,2023-1-5 1:2:3.25,0a ff 0
                2,,,,,,,,,
                3,null,null,null,null,null,null,null,null,null
                4,NULL,-0.10,3,f,false,2024-02-29,23:59:59,2024-02-29 00:00:00.0,00
                """, "").exported(4);
        assertThat(sqoop.rows("id, s, d, f * 100000, flag, b + 0, day, clock, CAST(at AS CHAR), HEX(bytes)"))
                .containsExactly(
                        "1| é |150.00|1|1|1|2023-01-05|01:02:03|2023-01-05 01:02:03.250|0AFF00",
                        "2||NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL",
                        "3|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL",
                        "4|NULL|-0.10|300000|0|0|2024-02-29|23:59:59|2024-02-29 00:00:00.000|00");
        assertThat(database.value("SELECT GROUP_CONCAT(id) FROM t WHERE s IS NULL"))
                .isEqualTo("3");
    }

    @OnBothServers
    void insertsUpdatesAndUpsertsHiveText(TestDatabase database) {
        SqoopRunner sqoop = SqoopRunner.into(database, folder, PAIRS);
        String hive = "--input-fields-terminated-by \\001 --input-null-string \\\\N --input-null-non-string \\\\N";
        sqoop.export("1\001a\n2\001b,c\n", hive + " --validate").exported(2);
        sqoop.export("2\001\\N\n3\001x\n", hive + " --update-key ID").exported(1);
        assertThat(sqoop.rows()).containsExactly("1|a", "2|NULL");
        sqoop.export("1\001z\n3\001x\n", hive + " --update-key id --update-mode allowinsert")
                .exported(2);
        assertThat(sqoop.rows()).containsExactly("1|z", "2|NULL", "3|x");
    }

    @OnMariaDb
    void takesEveryLineForARecordAndLoadsAgain(TestDatabase database) {
        SqoopRunner sqoop = SqoopRunner.into(database, folder, "a VARCHAR(9), b VARCHAR(9)");
        String content = "\uFEFFa,b\r\n,\r\"x\",# y\nTotal,2";
        sqoop.export(content, "").exported(4);
        SqoopRunner.Result again =
                sqoop.export(content, "--batch --validate --json").exported(4);
        assertThat(sqoop.rows()).hasSize(8).containsOnly("a|b", "|", "\"x\"|# y", "Total|2");
        assertThat(LadingRunner.result(0, again.out(), "").number("inserted")).isEqualTo(4);
        assertThat(again.err()).containsOnlyOnce("--batch").contains("is unverified", "Data successfully validated");
    }

    @OnMariaDb
    void keepsNullMarkersApartAndEscapesLiterally(TestDatabase database) {
        SqoopRunner sqoop = SqoopRunner.into(database, folder, "id INT, s VARCHAR(9), n INT, m INT");
        sqoop.export(
                        "1,S,0,S\n2,0,0,0\n3,a\\,\\n\\\\,1,1\n",
                        "--input-null-string S --input-null-non-string 0 --escaped-by \\ --map-column-java m=String")
                .exported(3);
        assertThat(sqoop.rows()).containsExactly("1|NULL|NULL|NULL", "2|0|NULL|0", "3|a,n\\|1|1");
    }

    @OnMariaDb
    void neverCreatesTheTable(TestDatabase database) {
        new SqoopRunner(database, folder).export("1,a\n", "").fails("There is no table t", "Export job failed!");
    }

    @OnMariaDb
    void findsFilesAsHadoopDoes(TestDatabase database) throws IOException {
        SqoopRunner sqoop = SqoopRunner.into(database, folder, PAIRS)
                .put("_SUCCESS", "")
                .put(".part.crc", "x")
                .put("_a=1/x", "x");
        sqoop.export("").exported(0);
        ByteArrayOutputStream gzip = new ByteArrayOutputStream();
        ByteArrayOutputStream deflate = new ByteArrayOutputStream();
        try (OutputStream one = new GZIPOutputStream(gzip);
                OutputStream other = new DeflaterOutputStream(deflate)) {
            one.write("1,a\n".getBytes(UTF_8));
            other.write("2,b\n".getBytes(UTF_8));
        }
        sqoop.put("part-0.gz", gzip.toByteArray())
                .put("day=1/part-1.deflate", deflate.toByteArray())
                .put("empty", "");
        sqoop.export("").fails("day=1 is a subfolder", "input.dir.recursive=true");
        sqoop.export("-D mapreduce.input.fileinputformat.input.dir.recursive=true")
                .exported(2);
        assertThat(sqoop.rows()).containsExactly("1|a", "2|b");
        sqoop.export("--export-dir " + folder.resolve("in/*.bz2")).fails("no file matches");
        sqoop.put("seq/part", "SEQ\006abc")
                .export("--export-dir " + folder.resolve("in/seq"))
                .fails("SequenceFile", "Avro");
    }

    @OnMariaDb
    void readsTimesInTheServersZone(TestDatabase database) {
        SqoopRunner sqoop = SqoopRunner.into(database, folder, "at TIMESTAMP NULL");
        String before = database.value("SELECT @@global.time_zone");
        database.execute("SET GLOBAL time_zone = '+02:00'");
        try {
            sqoop.export("1970-01-01 02:01:00\n", "").exported(1);
        } finally {
            database.execute("SET GLOBAL time_zone = '" + before + "'");
        }
        assertThat(sqoop.rows("UNIX_TIMESTAMP(at)")).containsExactly("60");
    }

    @OnBothServers
    void callsAProcedureInOrderWithCheckedValues(TestDatabase database) {
        SqoopRunner sqoop = SqoopRunner.into(database, folder, "n INT AUTO_INCREMENT PRIMARY KEY, v VARCHAR(20)");
        database.execute("CREATE PROCEDURE p(id INT, word VARCHAR(4)) BEGIN"
                + " IF id = 13 THEN SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'no commit for 13'; END IF;"
                + " INSERT INTO t (v) VALUES (CONCAT_WS(':', id, word)); SELECT id; END");
        sqoop.export("3,it's\n1,null\n2,é\\\n", "--call p").exported(3);
        assertThat(sqoop.rows()).containsExactly("1|3:it's", "2|1", "3|2:é\\");
        sqoop.export("4,a\n5,toolong\n", "--call p").fails("line 2", "word");
        sqoop.export("4,a\n13,b\n", "--call p").fails("line 2", "no commit for 13");
        assertThat(sqoop.rows()).hasSize(3);
        sqoop.export("--call absent").fails("There is no procedure absent");
    }

    @OnMariaDb
    void refusesAProcedureThatCommits(TestDatabase database) {
        SqoopRunner sqoop = SqoopRunner.into(database, folder, "id INT");
        database.execute(
                "CREATE PROCEDURE inner_one(id INT) BEGIN INSERT INTO t VALUES (id); COMMIT; END",
                "CREATE PROCEDURE outer_one(id INT) CALL inner_one(id)");
        sqoop.export("1\n2\n", "--call inner_one").fails("commits or rolls back");
        assertThat(sqoop.rows()).isEmpty();
        sqoop.export("--call outer_one").fails("commits or rolls back", "not in the bill");
        assertThat(sqoop.rows()).containsExactly("1");
    }

    @OnMariaDb
    void printsACommandThatLoadsTheRepairedRejects(TestDatabase database) {
        SqoopRunner sqoop = SqoopRunner.into(database, folder, "id INT, v VARCHAR(2)");
        String out = sqoop.export(
                        "1;a\n2;long\n",
                        "--fields-terminated-by ; --input-null-string long_ --json --max-rejects 1 --rejects "
                                + folder.resolve("r"))
                .exported(1)
                .out();
        database.execute("ALTER TABLE t MODIFY v VARCHAR(9)");
        List<String> words = List.of(LadingRunner.result(0, out, "")
                .text("rejects_command")
                .replace("'", "")
                .split(" ", -1));
        SqoopRunner.Result reload = sqoop.run(words.subList(1, words.size()));
        assertThat(reload.exit()).as("%s %s", words, reload).isZero();
        assertThat(sqoop.rows()).containsExactly("1|a", "2|long");
    }

    @OnMariaDb
    void printsAJobFileThatLoadsTheSame(TestDatabase database) throws IOException {
        SqoopRunner sqoop = SqoopRunner.into(database, folder, PAIRS);
        String options = "--input-fields-terminated-by \\001 --input-null-string \\\\N --print-job";
        SqoopRunner.Result printed = sqoop.export("1\001\\N\n2\001null\n", options + " --password hunter2");
        assertThat(printed.out()).contains("sqoop").doesNotContain("hunter2");
        assertThat(sqoop.rows()).isEmpty();
        Path job = Files.writeString(
                folder.resolve("job.yaml"), sqoop.export(options).out());
        SqoopRunner.Result run = sqoop.run(List.of("run", job.toString()));
        assertThat(run.exit()).as("%s%s", Files.readString(job), run).isZero();
        assertThat(sqoop.rows()).containsExactly("1|NULL", "2|null");
    }

    @OnMariaDb
    void ladingsOwnServerTakesThePlaceOfTheJobs(TestDatabase database) {
        SqoopRunner sqoop = SqoopRunner.into(database, folder, PAIRS);
        SqoopRunner.Result result = sqoop.export(
                "1,a\n", "--connect jdbc:mysql:///absent --password hunter2 --quiet --to " + database.url());
        assertThat(result.exported(1).out()).isEmpty();
        assertThat(result.err()).doesNotContain("hunter2");
        sqoop.export("--password hunter2").fails("denied");
        sqoop.run(List.of("sqoop", "export", "--help")).fails("Usage: lading sqoop export");
        sqoop.run(List.of("sqoop", "import")).fails("only export");
    }
}
