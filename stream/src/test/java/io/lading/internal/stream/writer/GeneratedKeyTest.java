package io.lading.internal.stream.writer;

import static io.lading.harness.LadingRunner.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.lading.harness.CsvText;
import io.lading.harness.EventJson;
import io.lading.harness.LadingRunner;
import io.lading.testkit.OnBothServers;
import io.lading.testkit.ServerKind;
import io.lading.testkit.TestDatabase;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;

/** A key of which the server computes a part. MariaDB allows that only in a unique index, which {@code --key} names. */
class GeneratedKeyTest {
    private static final String ALL = "SELECT id, d, v FROM t ORDER BY id, d";

    @TempDir
    Path folder;

    private static String[] options(TestDatabase database, String given) {
        List<String> words = new ArrayList<>(List.of(given.split(" ")));
        if (database.server().kind() == ServerKind.MARIADB) {
            words.addAll(List.of("--key", "id,y"));
        }
        return words.toArray(new String[0]);
    }

    private static void create(TestDatabase database) {
        database.execute(
                "DROP TABLE IF EXISTS t",
                "CREATE TABLE t (id INT, d DATE, v INT, y INT AS (YEAR(d)) STORED"
                        + (database.server().kind() == ServerKind.MYSQL ? " NOT NULL, PRIMARY KEY" : ", UNIQUE")
                        + " (id, y))");
    }

    private static String days(String day, int from, int to, int value) {
        return CsvText.lines(from, to, i -> i + "," + day + "," + value);
    }

    private List<Long> load(TestDatabase database, String mode, String lines) {
        return LadingRunner.on(database, folder)
                .loadText("id,d,v\n" + lines, options(database, "--verify --mode " + mode))
                .exits(0)
                .counts();
    }

    @OnBothServers
    void everyModeMatchesByTheComputedValue(TestDatabase database) {
        create(database);
        // Enough rows for a stage first, and then so few that they go one by one.
        assertThat(load(database, "upsert", days("2024-01-01", 0, 40, 1))).containsExactly(40L, 0L, 0L, 0L, 0L);
        assertThat(load(database, "upsert", days("2024-06-01", 0, 40, 2) + "0,2025-01-01,3\n0,2025-02-02,4\n"))
                .containsExactly(1L, 41L, 0L, 0L, 0L);
        assertThat(load(database, "update", "1,2024-07-01,5\n1,2023-01-01,5\n")).containsExactly(0L, 1L, 0L, 1L, 0L);
        assertThat(load(database, "ignore", "2,2024-08-01,6\n2,2026-01-01,6\n")).containsExactly(1L, 0L, 0L, 1L, 0L);
        assertThat(load(database, "replace", "2,2026-01-01,6\n2,2027-01-01,7\n"))
                .containsExactly(1L, 1L, 0L, 0L, 0L);
        assertThat(load(database, "delete", days("2024-12-31", 2, 41, 0))).containsExactly(0L, 0L, 38L, 1L, 0L);
        assertThat(rows(database, ALL))
                .containsExactly(
                        "0|2024-06-01|2", "0|2025-02-02|4", "1|2024-07-01|5", "2|2026-01-01|6", "2|2027-01-01|7");

        assertThat(load(database, "sync", "0,2025-03-03,8\n2,2027-01-01,7\n")).containsExactly(0L, 2L, 0L, 0L, 0L);
        assertThat(rows(database, ALL)).containsExactly("0|2025-03-03|8", "2|2027-01-01|7");
        LadingRunner lading = LadingRunner.on(database, folder);
        String file = lading.file("t.csv", "id,d,v\n0,2025-04-04,8\n2,2028-01-01,7\n");
        assertThat(lading.verify(file, options(database, "--mode sync"))
                        .exits(1)
                        .out())
                .contains("\"missing\":1", "\"extra\":1", "\"different\":1");
        assertThat(lading.loadText("id,d,v\n0,2025-01-01,1\n0,2025-01-02,1\n", options(database, "--mode overwrite"))
                        .exits(1)
                        .text("error"))
                .contains("--allow duplicate-keys");
        assertThat(lading.loadText("id,v\n0,1\n", options(database, "--mode update"))
                        .exits(1)
                        .text("error"))
                .contains("column \"d\", from which the server computes");
    }

    @OnBothServers
    void aLoadInChunksAndAStreamThatCarriesOn(TestDatabase database) {
        create(database);
        load(database, "append", "0,2024-01-01,0\n");
        assertThat(load(database, "upsert --chunk-rows 30", days("2024-02-02", 0, 70, 1)))
                .containsExactly(69L, 1L, 0L, 0L, 0L);
        LadingRunner lading = LadingRunner.on(database, folder);
        List<String> events = new ArrayList<>();

        for (int month = 3; month <= 4; month++) {
            events.add(EventJson.insert("{`id`:99,`d`:`2024-0" + month + "-01`,`v`:1}"));
            lading.streamText("debezium", events, options(database, "--table t"))
                    .exits(0);
        }

        assertThat(rows(database, "SELECT COUNT(*), MAX(d) FROM t")).containsExactly("71|2024-04-01");
    }

    @OnBothServers
    void aStreamMatchesByItToo(TestDatabase database) {
        create(database);
        List<String> events = List.of(
                EventJson.insert("{`id`:1,`d`:`2024-05-05`,`v`:1}"),
                EventJson.insert("{`id`:1,`d`:`2025-01-01`,`v`:2,`y`:2025}"),
                EventJson.insert("{`id`:1,`d`:`2024-02-02`,`v`:3}"),
                EventJson.insert("{`id`:2,`d`:`2024-01-01`,`v`:4}"),
                EventJson.envelope("u", "{`id`:2,`d`:`2024-01-01`}", "{`id`:2,`d`:`2026-01-01`,`v`:5}"),
                EventJson.insert("{`id`:3,`d`:`2024-01-01`,`v`:6}"),
                EventJson.insert("{`id`:4,`d`:`2024-01-01`,`v`:7}"),
                EventJson.envelope("d", "{`id`:3,`d`:`2024-01-01`,`v`:6,`y`:2024}", "null"),
                EventJson.envelope("d", "{`id`:4,`y`:2024}", "null"));

        LadingRunner.on(database, folder)
                .streamText("debezium", events, options(database, "--table t"))
                .exits(0);

        assertThat(rows(database, ALL)).containsExactly("1|2024-02-02|3", "1|2025-01-01|2", "2|2026-01-01|5");
    }

    @OnBothServers
    void aSourceWhoseKeyLacksTheComputedPartKeepsOneRow(TestDatabase database) {
        create(database);
        String start = "{`database`:`d`,`table`:`t`,`primary_key_columns`:[`id`],`type`:";

        LadingRunner.on(database, folder)
                .streamText(
                        "maxwell",
                        EventJson.lines(
                                start + "`insert`,`data`:{`id`:1,`d`:`2024-01-01`,`v`:1}}",
                                start + "`update`,`data`:{`id`:1,`d`:`2025-01-01`,`v`:2}}"))
                .exits(0);

        assertThat(rows(database, ALL)).containsExactly("1|2025-01-01|2");
    }
}
