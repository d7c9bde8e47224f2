package io.lading.internal.stream.event;

import static io.lading.harness.EventJson.envelope;
import static io.lading.harness.EventJson.insert;
import static io.lading.harness.LadingRunner.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.lading.harness.LadingRunner;
import io.lading.testkit.OnMariaDb;
import io.lading.testkit.TestDatabase;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;

/** A tombstone that names no table is skipped only where that leaves no row behind. */
class UnroutedTombstoneTest {
    @TempDir
    Path folder;

    private static final String ALL = "SELECT * FROM t ORDER BY id";
    private static final String TABLE = "CREATE TABLE t (id INT PRIMARY KEY)";

    private static String keyed(int id, String value) {
        return "{\"id\":" + id + "}\t" + value;
    }

    @OnMariaDb
    void oneWhoseRowIsThereIsBadAndEachRemedyGoesOn(TestDatabase database) {
        database.execute(TABLE);
        LadingRunner lading = LadingRunner.on(database, folder);
        List<String> events = List.of(keyed(1, insert("{`id`:1}")), keyed(2, insert("{`id`:2}")), keyed(1, "null"));
        assertThat(lading.streamText("debezium", events).exits(1).err())
                .contains("line 3", "--table", "--skip-tombstones");
        lading.streamText("debezium", events).exits(1);
        lading.streamText("debezium", List.of(keyed(2, "null"))).exits(1);
        lading.streamText("debezium", events, "--skip-tombstones").exits(0);
        assertThat(rows(database, ALL)).containsExactly("1", "2");
        lading.streamText("debezium", events, "--table", "t").exits(0);
        assertThat(rows(database, ALL)).containsExactly("2");
    }

    @OnMariaDb
    void oneThatFollowsItsDeleteOrHasNoRowIsSkipped(TestDatabase database) {
        database.execute(TABLE);
        List<String> events = List.of(
                keyed(7, "null"),
                keyed(1, insert("{`id`:1}")),
                keyed(1, insert("{`id`:1}").replace("\"t\"", "\"u\"")),
                keyed(2, insert("{`id`:2}")),
                keyed(8, "null"),
                keyed(1, envelope("d", "{`id`:1}", "null")),
                keyed(1, "null"));
        LadingRunner.on(database, folder).streamText("debezium", events).exits(0);
        assertThat(rows(database, ALL)).containsExactly("2");
        assertThat(rows(database, "SELECT * FROM u")).containsExactly("1");
    }
}
