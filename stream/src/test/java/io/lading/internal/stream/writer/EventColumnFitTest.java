package io.lading.internal.stream.writer;

import static org.assertj.core.api.Assertions.assertThat;

import io.lading.harness.LadingRunner;
import io.lading.testkit.OnBothServers;
import io.lading.testkit.OnMariaDb;
import io.lading.testkit.TestDatabase;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;

/** Names, spellings and collations by which events meet a table, as the rows of a file do. */
class EventColumnFitTest {
    @TempDir
    Path folder;

    @OnMariaDb
    void aFieldFeedsTheOnlyColumnWithANameLikeIt(TestDatabase database) {
        database.execute("CREATE TABLE t (order_id INT PRIMARY KEY, valid_from DATE)");
        LadingRunner lading = LadingRunner.on(database, folder);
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
        assertThat(LadingRunner.rows(database, "SELECT * FROM t"))
                .containsExactly("1|2024-01-01", "2|2024-01-02", "3|2024-01-03");
    }

    @OnMariaDb
    void aNameThatIsInDoubtIsNotMatched(TestDatabase database) {
        database.execute("CREATE TABLE t (id INT PRIMARY KEY, valid_from INT, a_b INT, ab INT, q11 INT, price INT)");
        LadingRunner lading = LadingRunner.on(database, folder);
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
        assertThat(LadingRunner.rows(database, "SELECT valid_from, validFrom FROM t"))
                .containsExactly("2|3");
    }

    @OnBothServers
    void paddingAndUuidsNeedNoWiderColumn(TestDatabase database) {
        database.execute("CREATE TABLE t (id BINARY(16) PRIMARY KEY, land CHAR(4))");
        String text = "id,land\n123e4567-e89b-12d3-a456-426614174000,\"PERU    \"\n";
        LadingRunner lading = LadingRunner.on(database, folder);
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
        assertThat(LadingRunner.rows(database, "SELECT HEX(id), CONCAT(land, '.') FROM t"))
                .containsExactly("123E4567E89B12D3A456426614174000|PERU.");
    }

    @OnMariaDb
    void aTextFormulaIsUnwrappedOnlyInTextFiles(TestDatabase database) {
        LadingRunner lading = LadingRunner.on(database, folder);
        lading.loadText("id,zip\n1,=\"00123\"\n2,\"=\"\"12345\"\"\"\n", "--key", "id", "--verify")
                .exits(0);
        lading.loadText("id,zip\n3,=\" 7\"\n", "--convert", "zip=trim").exits(0);
        lading.loadText("id,zip\n4,=\"a\"\n", "--convert", "zip=keep-formula").exits(0);
        lading.load(lading.file("t.jsonl", "{\"id\":5,\"zip\":\"=\\\"b\\\"\"}\n"))
                .exits(0);
        lading.streamText("debezium-flat", List.of("{\"id\":6,\"zip\":\"=\\\"c\\\"\"}"), "--table", "t")
                .exits(0);
        assertThat(LadingRunner.rows(database, "SELECT zip FROM t ORDER BY id"))
                .containsExactly("00123", "12345", "7", "=\"a\"", "=\"b\"", "=\"c\"");
    }

    @OnBothServers
    void newTablesAndColumnsTakeTheCollationAroundThem(TestDatabase database) {
        database.execute("ALTER DATABASE " + database.name() + " COLLATE utf8mb4_unicode_ci");
        LadingRunner lading = LadingRunner.on(database, folder);
        lading.loadText("id,name\n1,oak\n", "--scan-rows", "1").exits(0);
        lading.loadText("id,name,kind\n2,elm,tree\n", "--evolve").exits(0);
        lading.streamText("jsonl", List.of("{\"id\":1,\"name\":\"oak\"}"), "--table", "s", "--key", "id")
                .exits(0);
        assertThat(database.value("SELECT COUNT(*) FROM s JOIN t USING (name)")).isEqualTo("1");
        assertThat(LadingRunner.rows(database, "SELECT COLLATION(name), COLLATION(kind) FROM t"))
                .containsOnly("utf8mb4_unicode_ci|utf8mb4_unicode_ci");
    }
}
