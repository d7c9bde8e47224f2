package io.lading.internal.load.resume;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.lading.harness.BackgroundJob;
import io.lading.harness.LadingRunner;
import io.lading.testkit.FaultProxy.Moment;
import io.lading.testkit.ServerKind;
import io.lading.testkit.TestDatabase;
import io.lading.testkit.TestServer;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The ledger of a load whose connections were in UTC, met by connections that are not. */
class ZoneChangeTest {
    @TempDir
    Path folder;

    @Test
    void aLoadNeverEndsWithRowsOfTwoZones() {
        try (TestServer server = TestServer.start(ServerKind.MARIADB)) {
            TestDatabase database = server.newDatabase();
            database.execute(
                    "CREATE TABLE stamped (id INT, at TIMESTAMP NULL)",
                    "CREATE TABLE done LIKE stamped",
                    "CREATE TABLE dated (id INT, at DATETIME, made DATETIME DEFAULT CURRENT_TIMESTAMP)",
                    "CREATE TABLE plain (id INT, at DATETIME)");
            LadingRunner lading = LadingRunner.on(database, folder);
            String input = lading.file(
                    "t.csv",
                    IntStream.rangeClosed(1, 50)
                            .mapToObj(id -> id + ",2026-03-01 10:00:00\n")
                            .collect(joining("", "id,at\n", "")));
            lading.load(input, "--table", "done").exits(0);
            for (String table : List.of("stamped", "dated", "plain")) {
                database.execute("INSERT INTO " + table + " (id) VALUES (0)");
                BackgroundJob.stoppedAt(
                                database,
                                lading,
                                Moment.BEFORE,
                                3,
                                "COMMIT",
                                input,
                                "--table",
                                table,
                                "--chunk-rows",
                                "10")
                        .exits(3);
            }
            server.execute("SET GLOBAL time_zone = '+09:00'");

            for (String table : List.of("stamped", "dated", "done")) {
                assertThat(lading.load(input, "--table", table).exits(1).text("error"))
                        .contains("server's time zone");
            }
            lading.load(input, "--table", "plain").exits(0);
            lading.load(input, "--table", "stamped", "--time-zone", "UTC").exits(0);
            lading.load(input, "--table", "done", "--time-zone", "UTC").exits(0);
            for (String table : List.of("stamped", "plain", "done")) {
                assertThat(LadingRunner.rows(database, "SELECT COUNT(at), COUNT(DISTINCT at) FROM " + table))
                        .containsExactly("50|1");
            }
        }
    }
}
