package io.lading.internal.stream.writer;

import static io.lading.harness.LadingRunner.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.lading.harness.CsvText;
import io.lading.harness.EventJson;
import io.lading.harness.LadingRunner;
import io.lading.harness.StatusCounters;
import io.lading.testkit.OnMariaDb;
import io.lading.testkit.TestDatabase;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;

/** Keys that share all that an index holds of them cost a stream reads in proportion to its events. */
class StreamSharedKeyCostTest {
    private static final int ROWS = 2000;

    /** Comparing each row with every other would read four million. */
    private static final int MAX_READS = 100 * ROWS;

    private static final String SITE = "https://example.com/";

    @TempDir
    Path folder;

    private static void readsLittle(TestDatabase database, String what, Runnable load) {
        assertThat(StatusCounters.growth(database, "Handler\\_read\\_%", load))
                .as(what)
                .isLessThan(MAX_READS);
    }

    private static void pages(TestDatabase database, String site) {
        database.execute(
                "DROP TABLE IF EXISTS t",
                "CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, url VARCHAR(500), n INT, KEY (url(10)))",
                "INSERT INTO t (url, n)" + CsvText.values(0, ROWS, i -> "'" + site + i + "', 0"));
    }

    @OnMariaDb
    void theSameInAStream(TestDatabase database) {
        pages(database, SITE);
        List<String> events = IntStream.range(0, ROWS)
                .mapToObj(i ->
                        EventJson.envelope("u", "{`url`:`" + SITE + i + "`,`n`:0}", "{`url`:`" + SITE + i + "`,`n`:1}"))
                .toList();

        readsLittle(
                database,
                "stream",
                () -> LadingRunner.on(database, folder)
                        .streamText("debezium", events, "--key", "url")
                        .exits(0));

        assertThat(rows(database, "SELECT COUNT(*), SUM(n) FROM t")).containsExactly(ROWS + "|" + ROWS);
    }
}
