package io.lading.internal.stream.event;

import static io.lading.harness.EventJson.envelope;
import static io.lading.harness.EventJson.insert;
import static io.lading.harness.EventJson.maxwell;
import static io.lading.harness.LadingRunner.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.lading.harness.LadingRunner;
import io.lading.testkit.OnMariaDb;
import io.lading.testkit.TestDatabase;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;

/** The options that choose which source tables a stream follows. */
class FollowedTablesTest {
    private static final String TABLES = "SHOW TABLES WHERE Tables_in_%s NOT LIKE '\\_lading%%'";

    @TempDir
    Path folder;

    private static String of(String table, String event) {
        return event.replace("\"table\":\"t\"", "\"table\":\"" + table + "\"");
    }

    private static String row(String table, int id) {
        return of(table, maxwell("insert", "`data`:{`id`:" + id + "}"));
    }

    @OnMariaDb
    void otherTablesEventsAreSkipped(TestDatabase database) {
        List<String> events =
                List.of(row("a", 1), row("ab", 1), row("b", 1), row("Big", 1), row("bad", 1), row("depot", 1));
        LadingRunner.Result result = LadingRunner.on(database, folder)
                .streamText("maxwell", events, "--key", "id", "--tables", "a,b*,dep*t.x", "--skip-tables", "depot.ba*");
        assertThat(result.exits(0).counts()).containsExactly(3L, 0L, 0L, 3L, 0L);
        assertThat(rows(database, TABLES.formatted(database.name()))).containsExactlyInAnyOrder("a", "b", "Big");
    }

    @OnMariaDb
    void aSkippedTablesDeletesTruncatesAndDropsChangeNothing(TestDatabase database) {
        database.execute("CREATE TABLE t (id INT PRIMARY KEY)");
        List<String> events = List.of(
                insert("{`id`:1}"),
                "{\"id\":1}\t" + of("u", envelope("d", "{`id`:1}", "null")),
                "{\"id\":1}\tnull",
                of("u", envelope("t", "null", "null")),
                "{\"source\":{\"db\":\"depot\",\"table\":\"u\"},\"databaseName\":\"depot\",\"ddl\":\"DROP TABLE u\",\"tableChanges\":[]}");
        assertThat(LadingRunner.on(database, folder)
                        .streamText("debezium", events, "--table", "t", "--skip-tables", "u", "--truncate")
                        .exits(0)
                        .counts())
                .containsExactly(1L, 0L, 0L, 4L, 0L);
        assertThat(rows(database, "SELECT * FROM t")).containsExactly("1");
    }

    @OnMariaDb
    void aWiderFilterKeepsThePositionAndWarnsOfWhatWasSkipped(TestDatabase database) {
        LadingRunner lading = LadingRunner.on(database, folder);
        List<String> events = new ArrayList<>(List.of(row("a", 1), row("b", 1)));
        lading.streamText("maxwell", events, "--key", "id", "--tables", "a").exits(0);
        events.add(row("b", 2));
        assertThat(lading.streamText("maxwell", events, "--key", "id", "--tables", "a,b")
                        .exits(0)
                        .out())
                .contains("An earlier run skipped events of depot.b");
        assertThat(rows(database, "SELECT * FROM b")).containsExactly("2");

        assertThat(lading.streamText("maxwell", events, "--key", "id", "--tables", "a,b", "--again")
                        .exits(0)
                        .out())
                .doesNotContain("An earlier run skipped");
        assertThat(rows(database, "SELECT * FROM b ORDER BY id")).containsExactly("1", "2");
    }
}
