package io.lading.endtoend.commands;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.lading.harness.LadingRunner;
import io.lading.testkit.OnBothServers;
import io.lading.testkit.OnMariaDb;
import io.lading.testkit.TestDatabase;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;

class StatisticsTest {
    @TempDir
    Path folder;

    @OnBothServers
    void theBillAndStatsSayWhatSqlSays(TestDatabase database) {
        database.execute("""
                CREATE TABLE t (whole BIGINT, huge BIGINT UNSIGNED, money DECIMAL(30,4), ratio DOUBLE, small FLOAT,
                    yr YEAR, day DATE, moment DATETIME(3), stamp TIMESTAMP NULL, span TIME(1), nothing INT,
                    word VARCHAR(20) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, size ENUM('s', 'm', 'l'))""");
        LadingRunner lading = LadingRunner.on(database, folder);

        LadingRunner.Result load = lading.loadText("""
                whole,huge,money,ratio,small,yr,day,moment,stamp,span,nothing,word,size
                9,18446744073709551615,9.5,1e3,0.1,1999,2024-02-29,2024-01-01 10:00:00.5,2020-01-01 00:00:00,9:00:00,,Zebra,s
                10,18446744073709551614,9.50,999.5,1e-1,2155,2024-10-01,2024-01-01 10:00:00.500,,100:00:00,,apple,m
                010,9,-10000000000000000000.0002,-2.5,-7,1901,0999-12-31,2024-01-01 10:00:00.05,,-10:00:00.5,,"\tb",l
                -9223372036854775808,10,-10000000000000000000.0001,-10,,,,2024-01-01 10:00:01,2019-12-31 23:59:59,-9:00:00,,Éa,
                NA,,10,1000,2.5,1999,2024-2-29,,,09:00:00.0,,\\a,s
                """).exits(0);

        LadingRunner reader = LadingRunner.asAccount(database, folder, "SELECT ON t");
        for (Map<String, Object> statistics :
                List.of(of(load), stats(reader, "t").exits(0).json())) {
            assertThat(columns(statistics)).hasSize(13);
            for (Map<String, Object> column : columns(statistics)) {
                String query = "SELECT CONCAT(MIN(c)), CONCAT(MAX(c)), COUNT(c), SUM(c IS NULL), COUNT(DISTINCT c)"
                        + " FROM (SELECT " + column.get("name") + " AS c FROM t) AS one";
                assertThat(List.of(figures(column))).as("%s", column).isEqualTo(LadingRunner.rows(database, query));
            }
        }
    }

    @OnBothServers
    void longValuesAreCutButToldApart(TestDatabase database) {
        database.execute("CREATE TABLE t (body TEXT, raw BLOB, doc JSON, flags BIT(9)) CHARACTER SET utf8mb4");
        LadingRunner lading = LadingRunner.on(database, folder);
        String start = "é".repeat(1000);

        LadingRunner.Result load = lading.loadText(
                        "body,raw,doc,flags\n" + start + "a,ab,1,300\n" + start + "b," + start + ",2,5\n")
                .exits(0);

        String shown = "é".repeat(60) + "…";
        for (Map<String, Object> statistics :
                List.of(of(load), stats(lading, "t").json())) {
            assertThat(columns(statistics).stream().map(StatisticsTest::figures))
                    .containsExactly(
                            shown + "|" + shown + "|2|0|2",
                            "0x6162|0x" + "C3A9".repeat(14) + "C3…|2|0|2",
                            "null|null|2|0|2",
                            "5|300|2|0|2");
        }
    }

    @OnMariaDb
    void addressesAreInTheirOwnOrder(TestDatabase database) {
        database.execute("CREATE TABLE t (four INET4, six INET6)");
        LadingRunner lading = LadingRunner.on(database, folder);

        LadingRunner.Result load = lading.loadText("four,six\n9.0.0.1,a::\n10.0.0.1,10::\n\\N,\\N\n")
                .exits(0);

        String zeros = ":0000".repeat(7);
        for (Map<String, Object> statistics :
                List.of(of(load), stats(lading, "t").json())) {
            assertThat(columns(statistics).stream().map(StatisticsTest::figures))
                    .containsExactly("9.0.0.1|10.0.0.1|2|1|2", "000a" + zeros + "|0010" + zeros + "|2|1|2");
        }
    }

    /** The first load is sorted, and the second, into a table with rows, reads its input twice. */
    @OnMariaDb
    void eachGoodRowCountsOnceHoweverTheLoadRuns(TestDatabase database) {
        database.execute("CREATE TABLE t (id INT PRIMARY KEY, name VARCHAR(20), n INT)");
        LadingRunner lading = LadingRunner.on(database, folder);
        StringBuilder text = new StringBuilder("id,name,n\n999999,zzz,bad\n");
        for (int i = 0; i < 60_000; i++) {
            text.append(i * 7919 % 60_000).append(",name ").append(i % 20_000).append(',');
            text.append(i % 4 == 0 ? "" : i % 100).append('\n');
        }

        for (String mode : List.of("append", "ignore")) {
            Map<String, Object> statistics = of(lading.loadText(
                            text.toString(),
                            "--mode",
                            mode,
                            "--max-rejects",
                            "1",
                            "--threads",
                            "3",
                            "--chunk-size",
                            "256K")
                    .exits(0));

            List<Map<String, Object>> columns = columns(statistics);
            assertThat(statistics).containsEntry("rows", 60_000);
            assertThat(figures(columns.get(0))).startsWith("0|59999|60000|0|");
            assertThat(figures(columns.get(1))).startsWith("name 0|name 9999|60000|0|");
            assertThat((int) columns.get(1).get("distinct")).isCloseTo(20_000, withinPercentage(5));
            assertThat(figures(columns.get(2))).isEqualTo("1|99|45000|15000|75");
            assertThat(columns.get(2)).containsEntry("null_share", 0.25).containsEntry("distinct_is_exact", "true");
            assertThat(columns(stats(lading, "t").json())).isEqualTo(columns);
        }
    }

    @OnMariaDb
    void peopleGetAGrid(TestDatabase database) {
        LadingRunner lading = LadingRunner.on(database, folder);
        String file = lading.file("t.csv", "price,name\n1.5,\"\"\n12.25,\033[2J\n\\N,\\N\n");
        String grid = """
                NULLs  Distinct  Min   Max
                .*33\\.3%  2         1\\.50  12\\.25
                .*33\\.3%  2         ""    \\\\u001B\\[2J
                """;

        assertThat(TextCommands.call(lading, "load", file).out()).containsPattern(grid);
        assertThat(TextCommands.call(lading, "stats", "t").out()).containsPattern(grid);
        assertThat(TextCommands.call(lading, "load", file).out()).containsOnlyOnce("--again");
        assertThat(stats(lading, "missing").exits(1).err()).contains("no table missing");
    }

    private static LadingRunner.Result stats(LadingRunner lading, String table) {
        return lading.call("stats", table, InputStream.nullInputStream(), List.of());
    }

    @SuppressWarnings("unchecked")
    private static Map<String, Object> of(LadingRunner.Result load) {
        return (Map<String, Object>) load.json().get("statistics");
    }

    @SuppressWarnings("unchecked")
    private static List<Map<String, Object>> columns(Map<String, Object> statistics) {
        return (List<Map<String, Object>>) statistics.get("columns");
    }

    private static String figures(Map<String, Object> column) {
        return String.join(
                "|",
                Stream.of("min", "max", "values", "nulls", "distinct")
                        .map(name -> String.valueOf(column.get(name)))
                        .toList());
    }
}
