package io.lading.endtoend.sqoop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.lading.harness.LadingRunner;
import io.lading.testkit.TestDatabase;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Exports the folder {@code in} to table {@code t}, in this JVM. */
record SqoopRunner(TestDatabase database, Path folder) {
    record Result(int exit, String out, String err) {
        Result exported(int records) {
            assertThat(exit).as(out + err).isZero();
            assertThat(err).endsWith(" INFO mapreduce.ExportJobBase: Exported " + records + " records.\n");
            return this;
        }

        void fails(String... words) {
            assertThat(exit).as(out + err).isOne();
            assertThat(out + err).contains(words).doesNotContain("Exported", "A fault in Lading");
        }
    }

    static SqoopRunner into(TestDatabase database, Path folder, String columns) {
        database.execute("CREATE TABLE t (" + columns + ") CHARACTER SET utf8mb4");
        return new SqoopRunner(database, folder);
    }

    SqoopRunner put(String name, byte[] content) {
        try {
            Path file = folder.resolve("in").resolve(name);
            Files.createDirectories(file.getParent());
            Files.write(file, content);
            return this;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    SqoopRunner put(String name, String content) {
        return put(name, content.getBytes(UTF_8));
    }

    /** @param options with spaces between */
    Result export(String content, String options) {
        return put("part-m-00000", content).export(options);
    }

    Result export(String options) {
        List<String> words = new ArrayList<>(List.of("sqoop", "export"));
        words.addAll(options.isEmpty() ? List.of() : List.of(options.split(" ")));
        words.addAll(words.contains("--call") ? List.of() : List.of("--table", "t"));
        words.addAll(List.of("--connect", "jdbc:" + database.url().replace("root@", ""), "--username", "root"));
        words.addAll(List.of("--export-dir", folder.resolve("in").toString()));
        return run(words);
    }

    Result run(List<String> words) {
        LadingRunner.Result call = LadingRunner.run(Map.of("HADOOP_CONF_DIR", folder.toString()), words);
        return new Result(call.exit(), call.out(), call.err());
    }

    List<String> rows() {
        return rows("*");
    }

    List<String> rows(String columns) {
        return database.rows("SELECT " + columns + " FROM t ORDER BY 1").stream()
                .map(row -> row.stream()
                        .map(value -> value == null ? "NULL" : value)
                        .collect(joining("|")))
                .toList();
    }
}
