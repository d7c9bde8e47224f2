package io.lading.endtoend.faults;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.lading.harness.BackgroundJob;
import io.lading.harness.LadingRunner;
import io.lading.testkit.FaultProxy;
import io.lading.testkit.FaultProxy.Moment;
import io.lading.testkit.OnMariaDb;
import io.lading.testkit.TestDatabase;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;

/** The load that an export becomes, in small chunks: an interrupted one carries on, and a finished one loads again. */
class SqoopResumeTest {
    private static final String ROWS =
            IntStream.range(0, 100).mapToObj(id -> id + "\n").collect(joining());

    @TempDir
    Path folder;

    @OnMariaDb
    void callsEachRowOnceAcrossAnOutage(TestDatabase database) {
        database.execute(
                "CREATE TABLE t (n INT AUTO_INCREMENT PRIMARY KEY, id INT)",
                "CREATE PROCEDURE p(given INT) INSERT INTO t (id) VALUES (given)");
        LadingRunner lading = LadingRunner.on(database, folder);
        List<String> options = List.of("--format", "sqoop", "--repeat", "--chunk-rows", "10", "--call", "p");
        String input = lading.file("part-m-00000", ROWS);
        try (FaultProxy proxy = new FaultProxy(database)) {
            BackgroundJob load = new BackgroundJob(
                    () -> lading.through(proxy).call("load", input, InputStream.nullInputStream(), options));
            proxy.at(Moment.AFTER, 35, "CALL", () -> load.strand(proxy));
            load.start().await().exits(3);
        }
        assertThat(database.value("SELECT COUNT(*) FROM t")).isEqualTo("30");
        lading.call("load", input, InputStream.nullInputStream(), options).exits(0);
        assertThat(LadingRunner.rows(database, "SELECT id FROM t ORDER BY n"))
                .isEqualTo(ROWS.lines().toList());
        lading.call("load", input, InputStream.nullInputStream(), options).exits(0);
        assertThat(database.value("SELECT COUNT(*) FROM t")).isEqualTo("200");
    }

    @OnMariaDb
    void insertsEachRowOnceAcrossAnOutage(TestDatabase database) {
        database.execute("CREATE TABLE t (id INT)", "INSERT INTO t VALUES (-1)");
        LadingRunner lading = LadingRunner.on(database, folder);
        String[] options = {"--format", "sqoop", "--repeat", "--chunk-rows", "10", "--threads", "1", "--table", "t"};
        String input = lading.file("part-m-00000", ROWS);
        BackgroundJob.stoppedAt(database, lading, Moment.AFTER, 4, "INSERT INTO `t`", input, options)
                .exits(3);
        assertThat(database.value("SELECT COUNT(*) FROM t")).isEqualTo("31");
        lading.file("part-m-00000", "7" + ROWS);
        assertThat(lading.load(input, options).exits(1).text("error")).contains("30 inserted", "--again");
        lading.file("part-m-00000", ROWS);
        lading.load(input, options).exits(0);
        assertThat(LadingRunner.rows(database, "SELECT COUNT(*), COUNT(DISTINCT id) FROM t"))
                .containsExactly("101|101");
    }
}
