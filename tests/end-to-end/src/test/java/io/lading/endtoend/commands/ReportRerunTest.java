package io.lading.endtoend.commands;

import static org.assertj.core.api.Assertions.assertThat;

import io.lading.harness.LadingRunner;
import io.lading.testkit.OnMariaDb;
import io.lading.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

/** The report page of a load that is run again. */
class ReportRerunTest {
    @TempDir
    Path folder;

    private LadingRunner shop(TestDatabase database) {
        LadingRunner lading = LadingRunner.on(database, folder);
        lading.file("shop/customers.csv", "customer,name\n1,Ann\n");
        lading.file("shop/2024 [a]/ord.csv", "number,total\n7,12\n");
        return lading;
    }

    @OnMariaDb
    void aRerunKeepsWhatTheReportSaysOfTheLoad(TestDatabase database) throws IOException {
        LadingRunner lading = shop(database);
        Path page = folder.resolve("report.html");
        String customers = folder.resolve("shop/customers.csv").toString();

        lading.load(customers, "--report", page.toString()).exits(0);
        String first = Files.readString(page);
        lading.load(customers, "--report", page.toString()).exits(0);
        assertThat(page).hasContent(first);

        lading.load(folder.resolve("shop").toString(), "--table-per-file", "--report", page.toString())
                .exits(0);
        assertThat(Files.readString(page))
                .contains("<h1>customers ", "Ann", "<h1>ord ")
                .containsOnlyOnce("<article id=\"t0\">")
                .containsOnlyOnce("<article id=\"t1\">")
                .doesNotContain("<b>0</b>read");
    }
}
