package io.lading.internal.mapping;

import static org.assertj.core.api.Assertions.assertThat;

import io.lading.harness.LadingRunner;
import io.lading.testkit.OnBothServers;
import io.lading.testkit.OnMariaDb;
import io.lading.testkit.TestDatabase;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

/** Names, spellings and collations by which good input meets a table. */
class ColumnFitTest {
    @TempDir
    Path folder;

    @OnBothServers
    void bytesThatAreNoTextEqualNoQuestionMark(TestDatabase database) {
        database.execute(
                "CREATE TABLE t (k VARCHAR(9) CHARACTER SET cp1250 PRIMARY KEY, v VARCHAR(9) CHARACTER SET cp1250)",
                "INSERT INTO t VALUES ('?', '?'), ('a', _binary X'81')");
        LadingRunner lading = LadingRunner.on(database, folder);
        String file = lading.file("t.csv", "k,v\n?,?\na,?\n");
        assertThat(lading.verify(file).exits(1).number("different")).isEqualTo(1);
        database.execute("INSERT INTO t VALUES (_binary X'81', 'b')");
        lading.load(file, "--mode", "sync", "--max-removed", "all", "--verify").exits(0);
        assertThat(LadingRunner.rows(database, "SELECT HEX(k), HEX(v) FROM t ORDER BY 1"))
                .containsExactly("3F|3F", "61|3F");
    }

    @OnMariaDb
    void verifyComparesAColumnThatOnlySomeKeylessRowsHave(TestDatabase database) {
        database.execute("CREATE TABLE t (id INT, x INT DEFAULT 5, y INT DEFAULT 1)");
        LadingRunner lading = LadingRunner.on(database, folder);
        String file = lading.file("t.jsonl", "{\"id\":1,\"y\":1}\n{\"id\":1,\"x\":7}\n{\"id\":2}\n");
        lading.load(file, "--verify").exits(0);
        database.execute("UPDATE t SET x = 8 WHERE x = 7");
        assertThat(lading.verify(file).exits(1).number("different")).isEqualTo(1);
    }

    @OnMariaDb
    void verifyTellsByteE9InAsciiFromAQuestionMark(TestDatabase database) {
        database.execute(
                "CREATE TABLE t (id INT, v VARCHAR(9) CHARACTER SET ascii)", "INSERT INTO t VALUES (1, _binary X'E9')");
        LadingRunner lading = LadingRunner.on(database, folder);
        assertThat(lading.verify(lading.file("t.csv", "id,v\n1,?\n")).exits(1).out())
                .contains("E9");
    }
}
