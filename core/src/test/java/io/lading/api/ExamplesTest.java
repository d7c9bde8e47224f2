package io.lading.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.lading.testkit.Checkout;
import io.lading.testkit.OnMariaDb;
import io.lading.testkit.TestDatabase;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs each example in a JVM with no logging library, where the driver would print to the console. */
class ExamplesTest {
    private static final Path SOURCES = Checkout.path("examples/library/src/main/java");
    private static final String LIBRARIES = Arrays.stream(
                    System.getProperty("java.class.path").split(File.pathSeparator))
            .filter(jar -> !jar.contains("slf4j"))
            .collect(Collectors.joining(File.pathSeparator));

    @TempDir
    static Path classes;

    @BeforeAll
    static void compile() {
        String[] words = {
            "-proc:none", "-cp", LIBRARIES, "-d", classes.toString(), source("LoadFile"), source("WriteRows")
        };
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, words))
                .isZero();
    }

    @OnMariaDb
    void aFileLoadsAndOnlyTheProgramPrints(TestDatabase database) throws Exception {
        assertThat(run(
                        "LoadFile",
                        database.url(),
                        Checkout.path("examples/orders.csv").toString()))
                .isEqualTo("20 inserted, 0 updated\n");

        database.execute("CREATE TRIGGER closed BEFORE UPDATE ON orders FOR EACH ROW SIGNAL SQLSTATE '45000'");
        assertThat(run(
                        "LoadFile",
                        database.url(),
                        Checkout.path("examples/orders.csv").toString()))
                .startsWith("Fix line 2, column null\nException in thread \"main\" io.lading.RefusedException");
    }

    @OnMariaDb
    void rowsAreWrittenOnce(TestDatabase database) throws Exception {
        assertThat(run("WriteRows", database.url())).isEqualTo("DONE\n");
        assertThat(run("WriteRows", database.url())).isEqualTo("ALREADY_LOADED\n");
        assertThat(database.value("SELECT SUM(amount) FROM payments")).isEqualTo("24.90");
    }

    @ParameterizedTest
    @ValueSource(strings = {"LoadFile", "WriteRows"})
    void theManualShowsTheExampleAsItIs(String name) throws IOException {
        String body = Files.readString(Path.of(source(name)))
                .replaceFirst("(?s).*?args\\) \\{\n(.*)\n    }\n}\n", "$1")
                .stripIndent();

        assertThat(Files.readString(Checkout.path("docs/guides/java-library.md")))
                .contains("```java\n" + body + "\n```");
    }

    private static String source(String name) {
        return SOURCES.resolve(name + ".java").toString();
    }

    private static String run(String... words) throws IOException, InterruptedException {
        List<String> line = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                classes + File.pathSeparator + LIBRARIES));
        line.addAll(List.of(words));
        Process process = new ProcessBuilder(line).redirectErrorStream(true).start();
        String printed = new String(process.getInputStream().readAllBytes(), UTF_8);
        process.waitFor();
        return printed;
    }
}
