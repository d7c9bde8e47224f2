package io.lading.endtoend.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lading.cli.Main;
import io.lading.endtoend.Lading;
import io.lading.endtoend.Lading.Result;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A command in a process of its own, with its folder for a home and for temporary files. */
public final class Child implements AutoCloseable {
    private final Process process;
    private final Path out;
    private final Path err;

    /** An empty address stands for the sandbox. */
    Child(Lading lading, String input, String... options) throws IOException {
        this(lading, load(lading, input), options);
    }

    public Child(Lading lading, List<String> words, String... options) throws IOException {
        this(List.of(), lading, words, options);
    }

    /** A load that can write no file past this size. */
    static Child withFilesUpTo(int bytes, Lading lading, String input, String... options) throws IOException {
        return new Child(List.of("prlimit", "--fsize=" + bytes), lading, load(lading, input), options);
    }

    /** A command in a JVM with so small a heap. */
    static Child withHeap(int megabytes, Lading lading, List<String> words) throws IOException {
        return new Child(List.of("env", "JAVA_TOOL_OPTIONS=-Xmx" + megabytes + "m"), lading, words);
    }

    private static List<String> load(Lading lading, String input) {
        return List.of("load", input, "--temp-dir", lading.folder().toString());
    }

    private Child(List<String> wrapper, Lading lading, List<String> words, String... options) throws IOException {
        out = Files.createTempFile(lading.folder(), "out", "");
        err = Files.createTempFile(lading.folder(), "err", "");
        // A build that runs in the background would hand down an ignored SIGINT.
        List<String> command = new ArrayList<>(List.of("env", "--default-signal=INT"));
        command.addAll(wrapper);
        command.addAll(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC"));
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), Main.class.getName()));
        command.addAll(words);
        command.add("--json");
        command.addAll(
                lading.url().isEmpty()
                        ? List.of()
                        : List.of("--to", lading.url(), "--defaults-file", lading.file("my.cnf", "")));
        command.addAll(List.of(options));
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectOutput(out.toFile()).redirectError(err.toFile());
        builder.environment().remove("LADING_TO");
        builder.environment().put("LADING_HOME", lading.folder().resolve("home").toString());
        process = builder.start();
    }

    void send(String text) throws IOException {
        process.getOutputStream().write(text.getBytes(UTF_8));
        process.getOutputStream().flush();
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    public void signal(String name) {
        try {
            new ProcessBuilder("sh", "-c", "kill -s " + name + " " + process.pid())
                    .start()
                    .onExit()
                    .join();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    boolean hasSaid(String words) {
        return read(err).contains(words);
    }

    public Result await() {
        process.onExit().orTimeout(3, TimeUnit.MINUTES).join();
        return Lading.result(process.exitValue(), read(out), read(err));
    }

    private static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public void kill() {
        process.destroyForcibly().onExit().join();
    }

    @Override
    public void close() {
        kill();
    }
}
