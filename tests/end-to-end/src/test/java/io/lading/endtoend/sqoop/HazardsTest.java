package io.lading.endtoend.sqoop;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.lading.testkit.OnBothServers;
import io.lading.testkit.OnMariaDb;
import io.lading.testkit.TestDatabase;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;

/** Where Sqoop loses or changes data without a word, Lading loads it exactly or stops. */
class HazardsTest {
    private static final String PAIRS = "id INT PRIMARY KEY, v VARCHAR(20)";
    private static final String QUOTED = "--input-optionally-enclosed-by \" --input-escaped-by \\";

    @TempDir
    Path folder;

    @OnMariaDb
    void aLateBadValueLeavesNoPartialLoad(TestDatabase database) {
        SqoopRunner sqoop = SqoopRunner.into(database, folder, PAIRS);
        database.execute("INSERT INTO t VALUES (0, 'old')");
        sqoop.export(rows(400_000) + "x,y\n", "").fails("part-m-00000, line 400001", "\"id\"");
        assertThat(sqoop.rows()).containsExactly("0|old");
    }

    @OnMariaDb
    void onlyStoredRecordsCountAsExported(TestDatabase database) {
        SqoopRunner sqoop = SqoopRunner.into(database, folder, PAIRS);
        database.execute("INSERT INTO t VALUES (1, 'old')");
        assertThat(sqoop.export("1,a\n2,b\n", "--update-key id").exported(1).err())
                .contains("1 of 2 records matched no row");
        sqoop.export("").fails("line 1", "Export job failed!");
    }

    @OnBothServers
    void columnsKeepTheirOrder(TestDatabase database) {
        SqoopRunner sqoop = SqoopRunner.into(database, folder, "z INT PRIMARY KEY, b CHAR(1), a CHAR(1)");
        sqoop.export("1,b,a\n", "").exported(1);
        assertThat(sqoop.rows()).containsExactly("1|b|a");
        sqoop.export("A,1,B\n", "--columns A,z,b --update-key z").exported(1);
        assertThat(sqoop.rows()).containsExactly("1|B|A");
    }

    @OnMariaDb
    void aWrongFieldCountStops(TestDatabase database) {
        SqoopRunner sqoop = SqoopRunner.into(database, folder, PAIRS);
        sqoop.export("1,a\n2,b,c\n", "").fails("line 2", "3 fields instead of 2");
        sqoop.export("1\ta\n", "").fails("line 1", "1 field instead of 2");
        sqoop.export("1,a\n\n2,b\n", "").fails("line 2", "empty");
        sqoop.export("1::a\n", "--fields-terminated-by ::").fails("one character");
        sqoop.export("1,\"a\"\"b\"\n", QUOTED).fails("line 1", "Text follows");
        sqoop.export("1,\"a\nb\"\n2,\"c\n", QUOTED).fails("line 3", "not closed");
        assertThat(sqoop.rows()).isEmpty();
    }

    @OnMariaDb
    void lineBreaksAndTerminatorsLoseNothing(TestDatabase database) {
        SqoopRunner sqoop = SqoopRunner.into(database, folder, PAIRS);
        sqoop.export("1,\"a\r\nb\"\n2,c\\\nd\n", QUOTED).exported(2);
        sqoop.export("3,e;4,\"f;\";\n5,g;", QUOTED + " --input-lines-terminated-by ;")
                .exported(3);
        assertThat(sqoop.rows()).containsExactly("1|a\r\nb", "2|c\nd", "3|e", "4|f;", "5|g");
    }

    @OnMariaDb
    void nullIsNeverConfusedWithText(TestDatabase database) {
        SqoopRunner sqoop = SqoopRunner.into(database, folder, PAIRS);
        sqoop.export("1,\"null\"\n2,null\n", QUOTED).exported(2);
        sqoop.export("3,\\N\n", "").fails("line 1", "\"v\"", "--input-null-string");
        sqoop.export(QUOTED).fails("line 1", "\"v\"", "--input-null-string");
        sqoop.export("3,\\N\n4,N\n5,\\\\N\n", QUOTED + " --input-null-string \\\\N")
                .exported(3);
        sqoop.export("\"6\",\"null\"\n", "--enclosed-by \"").fails("may be NULL or that word");
        sqoop.export("--enclosed-by \" --input-null-string null").exported(1);
        sqoop.export("\"7\",x\n", "--enclosed-by \"").fails("is not enclosed");
        assertThat(sqoop.rows("id, IFNULL(v, '-')")).containsExactly("1|null", "2|-", "3|-", "4|N", "5|-", "6|-");
    }

    @OnMariaDb
    void booleansAreNotFalseByDefault(TestDatabase database) {
        SqoopRunner sqoop = SqoopRunner.into(database, folder, "id INT, flag TINYINT(1)");
        sqoop.export("1,maybe\n", "").fails("line 1", "\"flag\"");
        sqoop.export("1,Y\n2,2\n3,T\n4,yes\n5,off\n", "").exported(5);
        assertThat(sqoop.rows()).containsExactly("1|1", "2|2", "3|1", "4|1", "5|0");
    }

    @OnBothServers
    void datesDoNotRollOver(TestDatabase database) {
        SqoopRunner sqoop = SqoopRunner.into(database, folder, "day DATE, clock TIME, at DATETIME");
        sqoop.export("2023-02-30,,\n", "").fails("line 1", "\"day\"");
        sqoop.export("2023-01-01,25:00:00,2023-03-26 02:30:00\n2023-01-02,-01:00:00,\n", "")
                .exported(2);
        assertThat(sqoop.rows("day, CAST(clock AS CHAR), CAST(at AS CHAR)"))
                .containsExactly("2023-01-01|25:00:00|2023-03-26 02:30:00", "2023-01-02|-01:00:00|NULL");
    }

    @OnMariaDb
    void bytesStayAsTheyAre(TestDatabase database) {
        SqoopRunner sqoop = SqoopRunner.into(database, folder, "s VARCHAR(9), b BLOB");
        sqoop.put("part-m-00000", new byte[] {'a', (byte) 0xFF, ',', '\n'})
                .export("")
                .fails("line 1", "UTF-8");
        sqoop.export("a,0af\n", "").fails("line 1", "\"b\"", "hex");
        sqoop.export("\0a\0,0aff\n", "").exported(1);
        assertThat(sqoop.rows("HEX(s), HEX(b)")).containsExactly("006100|0AFF");
    }

    @OnBothServers
    void directIsAsExactAsTheRest(TestDatabase database) {
        SqoopRunner sqoop = SqoopRunner.into(database, folder, PAIRS);
        sqoop.export("1\t東京\\n\n2\t\\N\n3\tnull\n4\t\\\\N\n", "--direct --input-fields-terminated-by \\t")
                .exported(4);
        sqoop.export("5,'it''s'\n6,NULL\n", "--direct --mysql-delimiters").exported(2);
        sqoop.export("1,again\n", "--direct").fails("line 1");
        sqoop.export(",x\n", "--direct").fails("line 1", "\"id\" is empty");
        assertThat(sqoop.rows("id, IFNULL(v, '-')"))
                .containsExactly("1|東京\n", "2|-", "3|null", "4|\\N", "5|it's", "6|-");
    }

    @OnBothServers
    void upsertMatchesByTheNamedKeyAlone(TestDatabase database) {
        SqoopRunner sqoop = SqoopRunner.into(database, folder, "k INT, v VARCHAR(9), u INT UNIQUE");
        database.execute("INSERT INTO t VALUES (1, 'old', 10), (2, 'old', 20)");
        String upsert = "--update-key k --update-mode allowinsert --driver com.mysql.jdbc.Driver";
        sqoop.export("3,new,20\n", upsert).fails("line 1");
        sqoop.export("1,new,11\n3,new,30\n", upsert).exported(2);
        assertThat(sqoop.rows()).containsExactly("1|new|11", "2|old|20", "3|new|30");
    }

    @OnMariaDb
    void textThatStartsLikeABinaryFormatIsText(TestDatabase database) {
        SqoopRunner sqoop = SqoopRunner.into(database, folder, "s VARCHAR(9), n INT");
        sqoop.put("a", "PARIS,1\n")
                .put("b", "SEQUEL,2\n")
                .put("c", "Object,3\n")
                .export("")
                .exported(3);
        assertThat(sqoop.rows()).containsExactly("Object|3", "PARIS|1", "SEQUEL|2");
    }

    @OnBothServers
    void stagingIsAllOrNothingAndMisplacesNothing(TestDatabase database) {
        SqoopRunner sqoop =
                SqoopRunner.into(database, folder, "id INT PRIMARY KEY, v VARCHAR(9), w VARCHAR(9) DEFAULT 'own'");
        database.execute(
                "CREATE TABLE s (w VARCHAR(9) DEFAULT 'staged', v VARCHAR(9), id INT)", "INSERT INTO s () VALUES ()");
        String staged = "--columns id,v --staging-table s";
        sqoop.export("x,a\n", staged + " --clear-staging-table").fails("line 1");
        sqoop.export("1,a\n", staged).fails("staging table s is not empty");
        SqoopRunner.Result cleared =
                sqoop.export(staged + " --clear-staging-table").exported(1);
        assertThat(cleared.out()).contains("Emptied the staging table s");
        assertThat(cleared.err()).contains("Migrated 1 records from `s` to `t`");
        sqoop.export("2,b\n1,a\n", staged).fails("line 2");
        sqoop.export("--staging-table T --clear-staging-table").fails("the table itself");
        assertThat(sqoop.rows()).containsExactly("1|a|own");
        assertThat(database.rows("SELECT * FROM s")).isEmpty();
    }

    private static String rows(int count) {
        return IntStream.rangeClosed(1, count).mapToObj(id -> id + ",value\n").collect(joining());
    }
}
