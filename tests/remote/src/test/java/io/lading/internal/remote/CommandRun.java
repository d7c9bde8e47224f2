package io.lading.internal.remote;

import static org.assertj.core.api.Assertions.assertThat;

import io.lading.cli.Main;
import io.lading.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Runs the command as a process with only the given environment, so all that any library prints is seen. */
record CommandRun(TestDatabase database, Path folder, Map<String, String> environment) {
    record Result(int exit, String out, String err) {
        /** Checks the JSON object's numbers, given as {@code read:3}. */
        void succeeds(String... numbers) {
            assertThat(exit).as(out + err).isZero();
            assertThat(err).isEmpty();
            for (String number : numbers) {
                assertThat(out.replaceAll("[\"\\s]", "")).containsPattern("[{,]" + number + "[,}]");
            }
        }

        void fails(int status, String cause) {
            assertThat(exit).as(out + err).isEqualTo(status);
            assertThat(err).contains(cause).hasLineCount(1);
            assertThat(out + err).doesNotContain(S3Server.SECRET, "\tat ");
        }
    }

    Result run(String... words) throws IOException, InterruptedException {
        return run(List.of(Main.class.getName()), words);
    }

    /** @param start options for Java, and the main class */
    Result run(List<String> start, String... words) throws IOException, InterruptedException {
        List<String> line = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Duser.home=" + folder,
                "-Dmariadb.logging.disable=true",
                "-cp",
                System.getProperty("java.class.path")));
        if (Runtime.version().feature() >= 23) {
            line.addAll(List.of("--enable-native-access=ALL-UNNAMED", "--sun-misc-unsafe-memory-access=allow"));
        }
        line.addAll(start);
        line.addAll(List.of(words));
        line.addAll(List.of("--to", database.url(), "--json", "--quiet"));
        Path out = folder.resolve("out.txt");
        Path err = folder.resolve("err.txt");
        ProcessBuilder builder = new ProcessBuilder(line)
                .directory(folder.toFile())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile());
        builder.environment().clear();
        builder.environment().putAll(environment);
        builder.environment()
                .putAll(Map.of("HOME", folder.toString(), "LC_ALL", "C.UTF-8", "AWS_EC2_METADATA_DISABLED", "true"));
        Process process = builder.start();
        try {
            return new Result(process.waitFor(), Files.readString(out), Files.readString(err));
        } finally {
            process.destroyForcibly();
        }
    }

    List<String> rows(String query) {
        return database.rows(query).stream().map(Object::toString).toList();
    }
}
