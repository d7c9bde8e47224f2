package io.lading.internal.remote;

import static org.assertj.core.api.Assertions.assertThat;

import io.lading.cli.Launcher;
import io.lading.testkit.OnMariaDb;
import io.lading.testkit.TestDatabase;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@EnabledOnOs(value = OS.LINUX, disabledReason = "asks /proc for a process's open files")
class LocalLoadTest {
    @TempDir
    private Path folder;

    /** Starts the command, and at its end prints the files that it has open. */
    public static void main(String[] args) throws IOException {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            for (File descriptor : new File("/proc/self/fd").listFiles()) {
                try {
                    System.out.println(descriptor.getCanonicalPath());
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }
        }));
        Launcher.main(args);
    }

    @OnMariaDb
    void aLocalCsvLoadsNoClassAndOpensNoJarOfAPlugIn(TestDatabase database) throws Exception {
        Path jar = Files.createDirectory(folder.resolve("plugins")).resolve("plug-in.jar");
        new JarOutputStream(Files.newOutputStream(jar), new Manifest()).close();
        Files.writeString(folder.resolve("t.csv"), "id,name\n1,Ann\n");
        List<String> start = List.of(
                "-Dlading.plugins=plugins",
                "-Xlog:class+load:file=classes.txt",
                getClass().getName());
        CommandRun lading = new CommandRun(database, folder, Map.of());

        CommandRun.Result local = lading.run(start, "load", "t.csv");
        local.succeeds("inserted:1");
        assertThat(local.out()).doesNotContain("plug-in.jar");
        assertThat(Files.readAllLines(folder.resolve("classes.txt")))
                .anyMatch(line -> line.contains(" io.lading.internal.source.file.InputResolver "))
                .noneMatch(
                        line -> line.matches(".* (io\\.lading\\.(formats|remote\\.(?!LocalLoadTest))|software\\.amazon"
                                + "|org\\.apache\\.(hadoop|parquet|avro|orc|poi)|org\\.dhatim|org\\.slf4j).*"));

        assertThat(lading.run(start, "load", "other://a/t.csv").out()).contains("plug-in.jar");
    }
}
