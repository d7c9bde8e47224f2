package io.lading.internal.stream.event;

import static io.lading.harness.EventJson.insert;
import static io.lading.harness.EventJson.lines;
import static io.lading.harness.EventJson.maxwell;
import static io.lading.harness.LadingRunner.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.lading.harness.LadingRunner;
import io.lading.harness.LadingRunner.Result;
import io.lading.testkit.OnMariaDb;
import io.lading.testkit.TestDatabase;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;

/** What a capture tool writes for itself is not taken for the user's rows. */
class ToolTablesTest {
    @TempDir
    Path folder;

    private void assertOnlyTheFirstIsApplied(TestDatabase database, String format, List<String> events) {
        database.execute("DROP TABLE IF EXISTS t", "CREATE TABLE t (id INT PRIMARY KEY, comment TEXT)");
        Result result = LadingRunner.on(database, folder)
                .streamText(format, events, "--table", "t", "--evolve")
                .exits(0);
        assertThat(result.number("skipped")).isEqualTo(events.size() - 1);
        assertThat(rows(database, "SELECT * FROM t")).containsExactly("1|mine");
    }

    @OnMariaDb
    void theirRowsAreSkipped(TestDatabase database) {
        String row = "{`id`:1,`comment`:`mine`}";
        String bootstrap =
                "`table`:`bootstrap`,`type`:`insert`,`data`:{`id`:1,`database_name`:`depot`,`table_name`:`t`,`is_complete`:0,`comment`:null}}";
        assertOnlyTheFirstIsApplied(
                database,
                "maxwell",
                lines(
                        maxwell("insert", "`data`:" + row),
                        "{`database`:`maxwell`," + bootstrap,
                        "{`database`:`cdc`," + bootstrap,
                        "{`database`:`maxwell`,`table`:`heartbeats`,`type`:`update`,`data`:{`heartbeat`:5}}",
                        maxwell("bootstrap-start", "`data`:{}"),
                        maxwell("bootstrap-complete", "`data`:{}")));
        assertOnlyTheFirstIsApplied(
                database,
                "canal",
                lines(
                        maxwell("INSERT", "`data`:[" + row + "]"),
                        "{`database`:`mysql`,`table`:`ha_health_check`,`type`:`UPDATE`,`data`:[{`id`:`1`,`type`:`m`}]}",
                        "{`database`:`retl`,`table`:`xdual`,`type`:`DELETE`,`data`:[{`id`:`1`}]}"));
        assertOnlyTheFirstIsApplied(
                database,
                "debezium",
                List.of(insert(row), insert("{`id`:`1`,`type`:`snapshot-window-open`,`data`:null}")));
        assertOnlyTheFirstIsApplied(
                database,
                "debezium-flat",
                lines(
                        row,
                        "{`serverName`:`eu`}\t{`ts_ms`:1}",
                        "{`status`:`BEGIN`,`id`:`1`,`event_count`:null,`data_collections`:null}"));
    }

    @OnMariaDb
    void aUsersTableOfSuchANameIsLoaded(TestDatabase database) {
        LadingRunner.on(database, folder)
                .streamText(
                        "maxwell",
                        lines(
                                "{`database`:`maxwell`,`table`:`orders`,`type`:`insert`,`data`:{`id`:1}}",
                                "{`database`:`web`,`table`:`bootstrap`,`type`:`insert`,`data`:{`id`:2}}"),
                        "--key",
                        "id")
                .exits(0);
        assertThat(rows(database, "SELECT * FROM orders, bootstrap")).containsExactly("1|2");
    }
}
