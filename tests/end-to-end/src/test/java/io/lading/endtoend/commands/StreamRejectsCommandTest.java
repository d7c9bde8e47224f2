package io.lading.endtoend.commands;

import static io.lading.harness.EventJson.lines;
import static io.lading.harness.EventJson.numbered;
import static org.assertj.core.api.Assertions.assertThat;

import io.lading.harness.LadingRunner;
import io.lading.harness.LadingRunner.Result;
import io.lading.testkit.OnMariaDb;
import io.lading.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;

/** The printed command that applies the rejected events of a stream again. */
class StreamRejectsCommandTest {
    private static final String IDS = "SELECT GROUP_CONCAT(id ORDER BY id) FROM t";

    @TempDir
    Path folder;

    private static Result append(LadingRunner lading, String name, String content, String... options) {
        return lading.stream(
                "debezium",
                lading.file(name, content),
                Stream.concat(Stream.of("--mode", "insert"), Stream.of(options)).toArray(String[]::new));
    }

    @OnMariaDb
    void rejectedLinesCanBeRepairedAndStreamed(TestDatabase database) throws IOException {
        database.execute("CREATE TABLE t (id INT, v INT CHECK (v < 100))");
        LadingRunner lading = LadingRunner.on(database, folder);
        String bad =
                numbered(2, 2).replace("\"v\":2", "\"v\":200") + numbered(3, 3).replace("\"v\":3", "\"v\":\"x\"");
        Result result = append(lading, "a", numbered(1, 1) + bad + numbered(4, 4), "--max-rejects", "2")
                .exits(0);
        Path lines = folder.resolve("rejects/events.jsonl");
        assertThat(lines).hasContent(bad);
        assertThat(Files.readAllLines(folder.resolve("rejects/_reasons.jsonl")))
                .hasSize(2)
                .last()
                .asString()
                .contains("\"line\":3");
        assertThat(result.text("rejects_command"))
                .contains(" stream ", lines.toString(), "--mode insert", "--format debezium");

        append(lading, "rejects/events.jsonl", numbered(2, 3), "--max-rejects", "1")
                .exits(2);
        append(lading, "rejects/events.jsonl", numbered(2, 3)).exits(0);
        assertThat(database.value(IDS)).isEqualTo("1,2,3,4");
    }

    @OnMariaDb
    void theRejectsOfAFirstLineHaveAPositionOfTheirOwn(TestDatabase database) {
        database.execute("CREATE TABLE t (id INT, v INT)", "ALTER TABLE t ADD CONSTRAINT c CHECK (v > 1)");
        LadingRunner lading = LadingRunner.on(database, folder);
        Result result =
                append(lading, "a", numbered(1, 3), "--max-rejects", "1").exits(0);
        database.execute("ALTER TABLE t DROP CONSTRAINT c");

        assertThat(result.text("rejects_command")).contains("--load-id rejects");
        append(lading, "rejects/events.jsonl", numbered(1, 1), "--load-id", "rejects")
                .exits(0);
        append(lading, "a", numbered(1, 4)).exits(0);
        assertThat(database.value(IDS)).isEqualTo("1,2,3,4");
    }
}
