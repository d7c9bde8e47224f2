package io.lading.internal.stream.event;

import static io.lading.harness.EventJson.insert;
import static io.lading.harness.LadingRunner.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.lading.harness.LadingRunner;
import io.lading.testkit.OnBothServers;
import io.lading.testkit.OnMariaDb;
import io.lading.testkit.TestDatabase;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;

/** PostgreSQL's infinite dates and timestamps, in each way that Debezium sends them. */
class InfiniteDatesTest {
    @TempDir
    Path folder;

    @OnMariaDb
    void eachSpellingIsRefusedAsWhatItIs(TestDatabase database) {
        database.execute("CREATE TABLE t (id INT PRIMARY KEY, v DATETIME(6))");
        for (String spellings : List.of(
                "Date -2147472692 -2147472691",
                "Date -622191234 -625821272",
                "Timestamp 9223372036825200 -9223372036832400",
                "Timestamp 9223372036825200000 -9223372036832400000",
                "MicroTimestamp 9223372036825200000 -9223372036832400000",
                "NanoTimestamp 9223372036854775807 -9223372036854775808",
                "ZonedTimestamp `infinity` `-infinity`",
                "IsoDate `-5877611-06-21Z` `-5877611-06-22Z`",
                "IsoTimestamp `+294247-01-10T04:00:25.2Z` `-290308-12-21T19:59:27.6Z`",
                "StructuredDate {`specialValue`:`POSITIVE_INFINITY`} {`specialValue`:`NEGATIVE_INFINITY`}")) {
            List<String> parts = List.of(spellings.split(" "));
            List<Map<String, Object>> rejects = LadingRunner.on(database, folder)
                    .streamText(
                            "debezium",
                            parts.stream()
                                    .skip(1)
                                    .map(value -> insert("{`id`:1,`v`:" + value + "}"))
                                    .toList(),
                            "--source-type",
                            "v=" + parts.get(0),
                            "--max-rejects",
                            "2",
                            "--again")
                    .exits(0)
                    .rejects();
            assertThat(rejects)
                    .as(spellings)
                    .extracting(reject -> reject.get("reason"))
                    .containsExactly(
                            "The value is PostgreSQL's infinity, which DATETIME cannot hold.",
                            "The value is PostgreSQL's -infinity, which DATETIME cannot hold.");
        }
    }

    @OnBothServers
    void theRemediesStoreNullOrADate(TestDatabase database) {
        database.execute("CREATE TABLE t (id INT PRIMARY KEY, a DATE, b DATE NOT NULL)");
        List<String> events =
                List.of(insert("{`id`:1,`a`:-2147472692,`b`:-2147472692}"), insert("{`id`:2,`a`:1,`b`:-2147472691}"));
        List<String> options = new ArrayList<>(List.of("--source-type", "a=Date", "--source-type", "b=Date"));
        LadingRunner lading = LadingRunner.on(database, folder);
        for (int refusal = 0; refusal < 2; refusal++) {
            String remedy = (String) lading.streamText("debezium", events, options.toArray(String[]::new))
                    .exits(1)
                    .rejects()
                    .get(0)
                    .get("remedy");
            options.addAll(List.of(remedy.substring(remedy.indexOf("--"), remedy.indexOf(" to store"))
                    .split(" ")));
        }
        lading.streamText("debezium", events, options.toArray(String[]::new)).exits(0);
        assertThat(rows(database, "SELECT * FROM t ORDER BY id"))
                .containsExactly("1|null|9999-12-31", "2|1970-01-02|1000-01-01");
    }
}
