package io.lading.internal.mapping.evolve;

import static io.lading.harness.LadingRunner.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.lading.harness.LadingRunner;
import io.lading.harness.LadingRunner.Result;
import io.lading.testkit.OnBothServers;
import io.lading.testkit.OnMariaDb;
import io.lading.testkit.TestDatabase;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;

class EvolveTest {
    private static final String NEXT_MONTH = """
            id,name,small,count,price,day,at,fresh
            3000000000,a much longer name,-1,2.5,123456.789,2024-01-02 10:00:00,2024-01-02 10:00:00.25,2024-05-06
            """;

    @TempDir
    Path folder;

    @OnBothServers
    void columnsAreAddedAndWidenedAndKeepAllElse(TestDatabase database) {
        create(database);

        Result bill = LadingRunner.on(database, folder)
                .loadText(NEXT_MONTH, "--evolve")
                .exits(0);

        assertThat(rows(
                        database,
                        "SELECT CONCAT_WS('|', id, name, small, count, price, day, at, fresh) FROM t ORDER BY id"))
                .containsExactly(
                        "1|é|255|2147483647.0|99.990|2020-01-01 00:00:00|2020-01-01 00:00:00.000",
                        "3000000000|a much longer name|-1|2.5|123456.789|2024-01-02 10:00:00|2024-01-02 10:00:00.250|2024-05-06");
        assertThat(definition(database))
                .contains(
                        "varchar(32) CHARACTER SET latin1 COLLATE latin1_bin NOT NULL DEFAULT 'x' COMMENT 'it''s, so'",
                        "AUTO_INCREMENT",
                        "KEY `name`")
                .containsIgnoringCase("ON UPDATE current_timestamp(3)");
        assertThat(bill.text("notes"))
                .contains("\"name\" grows from varchar(4) to varchar(32)", "\"fresh\" is added, as date");
    }

    @OnBothServers
    void withoutTheOptionTheRefusalHasAnAlterThatWorks(TestDatabase database) {
        create(database);
        LadingRunner lading = LadingRunner.on(database, folder);

        for (String text : List.of("id,name\n2,longer\n", NEXT_MONTH)) {
            String error = lading.loadText(text).exits(1).text("error");
            database.execute(error.substring(error.indexOf("ALTER TABLE"), error.lastIndexOf(';')));
            lading.loadText(text).exits(0);
        }

        assertThat(rows(database, "SELECT name FROM t ORDER BY id"))
                .containsExactly("é", "longer", "a much longer name");
    }

    @OnMariaDb
    void aPlanOrABadValueAltersNothing(TestDatabase database) {
        create(database);
        String before = definition(database);
        LadingRunner lading = LadingRunner.on(database, folder);

        Result plan = lading.plan(lading.file("t.csv", NEXT_MONTH), "--evolve").exits(0);
        Result refused = lading.loadText("id,name,count\n2,longer,junk\n3,longer,1\n", "--evolve")
                .exits(1);

        assertThat(plan.out()).contains("ALTER TABLE `t` MODIFY `id` bigint");
        assertThat(refused.rejects())
                .singleElement()
                .satisfies(reject -> assertThat(reject).containsEntry("value", "junk"));
        assertThat(definition(database)).isEqualTo(before);
    }

    @OnMariaDb
    void longTextsAndBytesMoveToLargeTypesAndRoundingNeedsNoRoom(TestDatabase database) {
        database.execute(
                "CREATE TABLE t (id INT PRIMARY KEY, a VARCHAR(3), b TINYTEXT, c VARBINARY(2), d DECIMAL(3,1))",
                "INSERT INTO t (id) VALUES (1)");

        LadingRunner.on(database, folder)
                .loadText(
                        "id,a,b,c,d\n1," + "é".repeat(40_000) + "," + "\\".repeat(256) + ",abc,1234.56\n",
                        "--evolve",
                        "--round",
                        "--mode",
                        "update")
                .exits(0);

        assertThat(definition(database)).contains("`a` mediumtext", "`b` text", "`c` varbinary(4)", "`d` decimal(5,1)");
        assertThat(rows(database, "SELECT CHAR_LENGTH(a), LENGTH(b), HEX(c), d FROM t"))
                .containsExactly("40000|256|616263|1234.6");
    }

    private static void create(TestDatabase database) {
        database.execute(
                "CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY,"
                        + " name VARCHAR(4) CHARACTER SET latin1 COLLATE latin1_bin NOT NULL DEFAULT 'x' COMMENT 'it''s, so',"
                        + " small TINYINT UNSIGNED, count INT, price DECIMAL(4,2), day DATE,"
                        + " at DATETIME DEFAULT CURRENT_TIMESTAMP ON UPDATE CURRENT_TIMESTAMP, KEY (name))",
                "INSERT INTO t VALUES (1, 'é', 255, 2147483647, 99.99, '2020-01-01', '2020-01-01')");
    }

    private static String definition(TestDatabase database) {
        return database.rows("SHOW CREATE TABLE t").get(0).get(1);
    }
}
