package io.lading.internal.load.plan;

import static org.assertj.core.api.Assertions.assertThat;

import io.lading.Forecast;
import io.lading.Lading;
import io.lading.LoadJob;
import io.lading.testkit.ServerKind;
import io.lading.testkit.TestDatabase;
import io.lading.testkit.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;

/** The plan for each kind of table, input and options. The cases are in planner-cases.csv. */
class PlannerTest {
    @TempDir
    Path folder;

    @ParameterizedTest(name = "{0}")
    @CsvFileSource(resources = "planner-cases.csv", delimiter = '|', useHeadersInDisplayName = true, emptyValue = "")
    void choosesTheFastestSafeWay(
            String name, String setup, String input, String options, String summary, String reason) throws IOException {
        try (TestDatabase database = TestServer.shared(ServerKind.MARIADB).newDatabase()) {
            if (setup != null) {
                database.execute(setup.split(";"));
            }
            LoadJob job = LoadJob.into("t").from(file(input)).option("threads", "3");
            for (String option : options == null ? new String[0] : options.split(" ")) {
                job = job.option(option.split("=")[0], option.split("=")[1]);
            }

            Forecast plan =
                    Lading.to(database.url()).plan(input.startsWith("large") ? job.option("chunk-rows", "2") : job);

            assertThat(plan.strategy()).isEqualTo(summary);
            assertThat(String.join(" ", plan.reasons()) + String.join(" ", plan.notes()))
                    .contains(reason);
        }
    }

    /** A large input is one of several chunks. */
    private Path file(String kind) throws IOException {
        String rows = kind.endsWith("unsorted") ? "14,d\n12,b\n13,c\n11,a\n" : "11,a\n12,b\n13,c\n14,d\n";
        return Files.writeString(folder.resolve("t.csv"), "id,name\n" + rows);
    }
}
