package io.lading.endtoend.commands;

import static org.assertj.core.api.Assertions.assertThat;

import io.lading.harness.LadingRunner;
import io.lading.harness.LadingRunner.Result;
import io.lading.testkit.OnMariaDb;
import io.lading.testkit.TestDatabase;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

/** The printed command for the rejects of a load that converts values. */
class ConvertRejectsCommandTest {
    @TempDir
    Path folder;

    @OnMariaDb
    void theCommandForRejectsKeepsTheConversions(TestDatabase database) {
        database.execute("CREATE TABLE t (day DATE)");

        Result result = LadingRunner.on(database, folder)
                .loadText(
                        "day,x\n1,a\n99999999999999999999,b\n",
                        "--convert",
                        "day=epoch:days",
                        "--only",
                        "day",
                        "--max-rejects",
                        "1")
                .exits(0);

        assertThat(result.text("rejects_command")).contains("--only day", "day=epoch:days");
    }
}
