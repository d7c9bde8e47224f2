package io.lading.internal.value.convert;

import static org.assertj.core.api.Assertions.assertThat;

import io.lading.harness.LadingRunner;
import io.lading.testkit.OnMariaDb;
import io.lading.testkit.TestDatabase;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;

/** The options of {@code load} that the doors rest on. */
class ConvertTest {
    @TempDir
    Path folder;

    @OnMariaDb
    void aNewTableGetsTheTypesOfTheConvertedValues(TestDatabase database) {
        LadingRunner lading = LadingRunner.on(database, folder);
        String[] options = {
            "--convert",
            "price=mask:$#;($#)",
            "--convert",
            "price=number:.",
            "--convert",
            "day=epoch:days",
            "--convert",
            "paid=boolean",
            "--only",
            "price,day,paid",
            "--verify"
        };

        lading.loadText("price,day,paid,other\n\"$1,200.50\",19753,Y,a\n($.5),0,n,b\n", options)
                .exits(0);

        assertThat(LadingRunner.rows(database, "SELECT price, day, paid + 0 FROM t ORDER BY 1"))
                .containsExactly("-0.50|1970-01-01|0", "1200.50|2024-01-31|1");
        assertThat(LadingRunner.rows(
                        database,
                        "SELECT data_type FROM information_schema.columns WHERE table_schema = DATABASE()"
                                + " AND table_name = 't' ORDER BY ordinal_position"))
                .containsExactly("decimal", "date", "tinyint");
    }

    @OnMariaDb
    void aTimeWithAnOffsetIsShortenedInTheGivenZone(TestDatabase database) {
        database.execute("CREATE TABLE t (a DATE, b DATETIME)");

        LadingRunner.on(database, folder)
                .loadText(
                        "a,b\n2024-01-31T23:30:00Z,2024-01-31T23:30:00.9-01:00\n",
                        "--convert",
                        "a=day",
                        "--convert",
                        "b=second",
                        "--time-zone",
                        "Europe/Berlin")
                .exits(0);

        assertThat(LadingRunner.rows(database, "SELECT CONCAT_WS('|', a, b) FROM t"))
                .containsExactly("2024-02-01|2024-02-01 01:30:00");
    }

    @OnMariaDb
    void aStepOrNameThatMakesNoSenseIsAWrongCall(TestDatabase database) {
        database.execute("CREATE TABLE t (a TEXT)");
        LadingRunner lading = LadingRunner.on(database, folder);

        for (String step :
                List.of("a=trimm", "a=number:x", "a=epoch:weeks", "a=mask:#.#.#", "a=boolean:Y", "b=trim", "trim")) {
            assertThat(lading.loadText("a\nx\n", "--convert", step).exits(2).text("error"))
                    .contains("--convert");
        }
        assertThat(lading.loadText("a\nx\n", "--only", "a,b").exits(2).text("error"))
                .contains("--only");
    }
}
