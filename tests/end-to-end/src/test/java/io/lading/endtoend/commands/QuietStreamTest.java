package io.lading.endtoend.commands;

import static io.lading.harness.EventJson.json;
import static org.assertj.core.api.Assertions.assertThat;

import io.lading.harness.LadingRunner;
import io.lading.harness.LadingRunner.Result;
import io.lading.testkit.OnMariaDb;
import io.lading.testkit.TestDatabase;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;

/** What {@code stream --quiet} still prints. */
class QuietStreamTest {
    private static final String LOG = "CREATE TABLE t (id INT, v INT, day VARCHAR(200))";
    private static final String ON = json("{`id`:1,`v`:1}\n");

    @TempDir
    Path folder;

    private static Result stream(LadingRunner lading, String input, String... options) {
        return lading.stream(
                "jsonl",
                input,
                Stream.concat(Stream.of("--table=t"), Stream.of(options)).toArray(String[]::new));
    }

    @OnMariaDb
    void skippingAFileOfAnotherNameIsSaidEvenWhenQuiet(TestDatabase database) {
        database.execute(LOG);
        LadingRunner lading = LadingRunner.on(database, folder);
        List<String> said = Stream.of("mon", "mon", "tue")
                .map(name -> LadingRunner.run(
                                Map.of("HOME", folder.toString()),
                                List.of(
                                        "stream",
                                        lading.file(name, ON),
                                        "--to",
                                        database.url(),
                                        "--format=jsonl",
                                        "--table=t",
                                        "--mode=insert",
                                        "--quiet"))
                        .exits(0))
                .map(result -> (result.out() + result.err()).replaceAll("\\s+", " "))
                .toList();
        assertThat(said.subList(0, 2)).containsOnly("");
        assertThat(said.get(2)).contains("tue starts with the events of", "mon", "--again");
    }
}
