package io.lading.internal.stream.writer;

import static io.lading.harness.LadingRunner.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.lading.harness.LadingRunner;
import io.lading.testkit.OnBothServers;
import io.lading.testkit.TestDatabase;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;

/** The statements that {@code --init-sql} runs on the connections of a stream. */
class StreamInitSqlTest {
    private static final Map<String, String> ADVICE_BY_STATEMENT = Map.of(
            "SET foreign_key_checks=0", "--table-per-file",
            "/*!40014 SET @old = 1, @@SESSION.UNIQUE_CHECKS := OFF */", "--mode ignore",
            "SET time_zone = '+09:00'", "--time-zone",
            "SET sql_mode = ''", "--max-rejects",
            "SET sql_mode = CONCAT(@@sql_mode, ',ALLOW_INVALID_DATES')", "sql_mode",
            "SET autocommit = 0", "--atomic",
            "SET sql_select_limit = 1", "sql_select_limit",
            "SET SESSION TRANSACTION ISOLATION LEVEL SERIALIZABLE", "isolation",
            "SET character_set_connection = latin1", "--encoding",
            "CALL relax()", "foreign_key_checks");

    @TempDir
    Path folder;

    @OnBothServers
    void aSettingThatWouldBeUndoneIsRefusedWithTheRightWay(TestDatabase database) {
        database.execute("CREATE TABLE t (id INT PRIMARY KEY)", "CREATE PROCEDURE relax() SET foreign_key_checks = 0");
        LadingRunner lading = LadingRunner.on(database, folder);
        LadingRunner byUrl = new LadingRunner(database.url() + "?sessionVariables=@a=1,foreign_key_checks=0", folder);

        ADVICE_BY_STATEMENT.forEach(
                (statement, advice) -> assertThat(lading.loadText("id\n1\n", "--init-sql", statement)
                                .exits(1)
                                .text("error"))
                        .contains(advice));
        assertThat(byUrl.loadText("id\n1\n").exits(1).text("error")).contains("foreign_key_checks");
        assertThat(byUrl.streamText("jsonl", List.of("{\"id\":1}"), "--table", "t")
                        .exits(1)
                        .text("error"))
                .contains("foreign_key_checks");

        assertThat(rows(database, "SELECT * FROM t")).isEmpty();
    }
}
