package io.lading.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import io.lading.testkit.OnBothServers;
import io.lading.testkit.OnMariaDb;
import io.lading.testkit.TestDatabase;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;

/** Names, spellings and collations by which good input meets a table. */
class ColumnFitTest {
    @TempDir
    Path folder;

    @OnMariaDb
    void aFieldFeedsTheOnlyColumnWithANameLikeIt(TestDatabase database) {
        database.execute("CREATE TABLE t (order_id INT PRIMARY KEY, valid_from DATE)");
        Lading lading = Lading.on(database, folder);
        assertThat(lading.loadText("OrderID,Valid From\n1,2024-01-01\n")
                        .exits(0)
                        .text("notes"))
                .contains("Field \"Valid From\" feeds column \"valid_from\"");
        lading.load(lading.file("t.jsonl", "{\"orderId\":2,\"valid-from\":\"2024-01-02\"}\n"), "--evolve")
                .exits(0);
        assertThat(lading.streamText(
                                "jsonl",
                                List.of("{\"Order Id\":3,\"validFrom\":\"2024-01-03\"}"),
                                "--table",
                                "t",
                                "--evolve")
                        .exits(0)
                        .out())
                .contains("feeds column");
        assertThat(Lading.rows(database, "SELECT * FROM t"))
                .containsExactly("1|2024-01-01", "2|2024-01-02", "3|2024-01-03");
    }

    @OnMariaDb
    void aNameThatIsInDoubtIsNotMatched(TestDatabase database) {
        database.execute("CREATE TABLE t (id INT PRIMARY KEY, valid_from INT, a_b INT, ab INT, q11 INT, price INT)");
        Lading lading = Lading.on(database, folder);
        for (String fields : List.of(
                "valid_from,Valid From",
                "Valid From,validFrom",
                "A B,price",
                "q1_1,price",
                "price %,ab",
                "_price,ab")) {
            assertThat(lading.loadText("id," + fields + "\n1,2,3\n").exits(1).text("error"))
                    .contains("--exclude");
        }
        lading.streamText("jsonl", List.of("{\"id\":1,\"valid_from\":2,\"validFrom\":3}"), "--table", "t", "--evolve")
                .exits(0);
        assertThat(Lading.rows(database, "SELECT valid_from, validFrom FROM t")).containsExactly("2|3");
    }

    @OnBothServers
    void paddingAndUuidsNeedNoWiderColumn(TestDatabase database) {
        database.execute("CREATE TABLE t (id BINARY(16) PRIMARY KEY, land CHAR(4))");
        String text = "id,land\n123e4567-e89b-12d3-a456-426614174000,\"PERU    \"\n";
        Lading lading = Lading.on(database, folder);
        lading.loadText(text, "--evolve", "--verify").exits(0);
        assertThat(lading.loadText(text, "--mode", "upsert").exits(0).number("inserted"))
                .isZero();
        assertThat(lading.streamText(
                                "debezium-flat",
                                List.of("{\"id\":\"123e4567-e89b-12d3-a456-426614174000\"}"),
                                "--table",
                                "t")
                        .exits(0)
                        .number("inserted"))
                .isZero();
        assertThat(Lading.rows(database, "SELECT HEX(id), CONCAT(land, '.') FROM t"))
                .containsExactly("123E4567E89B12D3A456426614174000|PERU.");
    }

    @OnMariaDb
    void aTextFormulaIsUnwrappedOnlyInTextFiles(TestDatabase database) {
        Lading lading = Lading.on(database, folder);
        lading.loadText("id,zip\n1,=\"00123\"\n2,\"=\"\"12345\"\"\"\n", "--key", "id", "--verify")
                .exits(0);
        lading.loadText("id,zip\n3,=\" 7\"\n", "--convert", "zip=trim").exits(0);
        lading.loadText("id,zip\n4,=\"a\"\n", "--convert", "zip=keep-formula").exits(0);
        lading.load(lading.file("t.jsonl", "{\"id\":5,\"zip\":\"=\\\"b\\\"\"}\n"))
                .exits(0);
        lading.streamText("debezium-flat", List.of("{\"id\":6,\"zip\":\"=\\\"c\\\"\"}"), "--table", "t")
                .exits(0);
        assertThat(Lading.rows(database, "SELECT zip FROM t ORDER BY id"))
                .containsExactly("00123", "12345", "7", "=\"a\"", "=\"b\"", "=\"c\"");
    }

    @OnBothServers
    void newTablesAndColumnsTakeTheCollationAroundThem(TestDatabase database) {
        database.execute("ALTER DATABASE " + database.name() + " COLLATE utf8mb4_unicode_ci");
        Lading lading = Lading.on(database, folder);
        lading.loadText("id,name\n1,oak\n", "--scan-rows", "1").exits(0);
        lading.loadText("id,name,kind\n2,elm,tree\n", "--evolve").exits(0);
        lading.streamText("jsonl", List.of("{\"id\":1,\"name\":\"oak\"}"), "--table", "s", "--key", "id")
                .exits(0);
        assertThat(database.value("SELECT COUNT(*) FROM s JOIN t USING (name)")).isEqualTo("1");
        assertThat(Lading.rows(database, "SELECT COLLATION(name), COLLATION(kind) FROM t"))
                .containsOnly("utf8mb4_unicode_ci|utf8mb4_unicode_ci");
    }

    @OnBothServers
    void bytesThatAreNoTextEqualNoQuestionMark(TestDatabase database) {
        database.execute(
                "CREATE TABLE t (k VARCHAR(9) CHARACTER SET cp1250 PRIMARY KEY, v VARCHAR(9) CHARACTER SET cp1250)",
                "INSERT INTO t VALUES ('?', '?'), ('a', _binary X'81')");
        Lading lading = Lading.on(database, folder);
        String file = lading.file("t.csv", "k,v\n?,?\na,?\n");
        assertThat(lading.verify(file).exits(1).number("different")).isEqualTo(1);
        database.execute("INSERT INTO t VALUES (_binary X'81', 'b')");
        lading.load(file, "--mode", "sync", "--max-removed", "all", "--verify").exits(0);
        assertThat(Lading.rows(database, "SELECT HEX(k), HEX(v) FROM t ORDER BY 1"))
                .containsExactly("3F|3F", "61|3F");
    }

    @OnMariaDb
    void verifyComparesAColumnThatOnlySomeKeylessRowsHave(TestDatabase database) {
        database.execute("CREATE TABLE t (id INT, x INT DEFAULT 5, y INT DEFAULT 1)");
        Lading lading = Lading.on(database, folder);
        String file = lading.file("t.jsonl", "{\"id\":1,\"y\":1}\n{\"id\":1,\"x\":7}\n{\"id\":2}\n");
        lading.load(file, "--verify").exits(0);
        database.execute("UPDATE t SET x = 8 WHERE x = 7");
        assertThat(lading.verify(file).exits(1).number("different")).isEqualTo(1);
    }

    @OnMariaDb
    void verifyTellsByteE9InAsciiFromAQuestionMark(TestDatabase database) {
        database.execute(
                "CREATE TABLE t (id INT, v VARCHAR(9) CHARACTER SET ascii)", "INSERT INTO t VALUES (1, _binary X'E9')");
        Lading lading = Lading.on(database, folder);
        assertThat(lading.verify(lading.file("t.csv", "id,v\n1,?\n")).exits(1).out())
                .contains("E9");
    }
}
