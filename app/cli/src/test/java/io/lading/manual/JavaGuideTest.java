package io.lading.manual;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.lading.testkit.OnMariaDb;
import io.lading.testkit.TestDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.io.TempDir;

/** Runs the Java guide's code that is not in examples/library, which {@code ExamplesTest} covers. */
class JavaGuideTest {
    @TempDir
    Path folder;

    @OnMariaDb
    void theStreamResumesAtItsStoredOffset(TestDatabase database) throws Exception {
        Path program = programUnder("Apply a stream of changes");

        assertThat(run(program, database)).isEqualTo("Started at offset 0\n");
        assertThat(run(program, database)).isEqualTo("Started at offset 2\n");
        assertThat(database.rows("SELECT id, city FROM parcel")).containsExactly(List.of("1", "Lund"));
    }

    private Path programUnder(String heading) throws Exception {
        Matcher code = Pattern.compile("(?s)## " + heading + "\n.*?```java\n(.*?)```")
                .matcher(new ManualPage("docs/guides/java-library.md").text());
        assertThat(code.find()).isTrue();
        return Files.writeString(
                folder.resolve("Example.java"),
                "import io.lading.*; import io.lading.stream.*; import java.util.*;"
                        + " class Example { public static void main(String[] args) {\n" + code.group(1) + "}}");
    }

    private static String run(Path program, TestDatabase database) throws Exception {
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        program.toString(),
                        database.url())
                .redirectErrorStream(true)
                .start();
        String printed = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(printed).isZero();
        return printed;
    }
}
