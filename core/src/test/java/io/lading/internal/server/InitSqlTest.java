package io.lading.internal.server;

import static io.lading.harness.LadingRunner.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.lading.harness.LadingRunner;
import io.lading.testkit.OnBothServers;
import io.lading.testkit.TestDatabase;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

class InitSqlTest {

    @TempDir
    Path folder;

    @OnBothServers
    void otherSettingsReachTheTablesTriggers(TestDatabase database) {
        database.execute(
                "CREATE TABLE t (id INT, seen TEXT)",
                "CREATE TRIGGER note BEFORE INSERT ON t FOR EACH ROW"
                        + " SET NEW.seen = CONCAT_WS(' ', @time_zone, @@wait_timeout, @@lock_wait_timeout)");

        LadingRunner.on(database, folder)
                .loadText(
                        "id\n1\n",
                        "--init-sql",
                        "SET @time_zone = 'x', wait_timeout = 9000, lock_wait_timeout = 77, foreign_key_checks = 1",
                        "--init-sql",
                        "SET NAMES utf8mb4, sql_mode = CONCAT(@@global.sql_mode, ',NO_AUTO_VALUE_ON_ZERO')")
                .exits(0);

        assertThat(rows(database, "SELECT * FROM t")).containsExactly("1|x 9000 77");
    }
}
