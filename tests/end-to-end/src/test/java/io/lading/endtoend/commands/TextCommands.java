package io.lading.endtoend.commands;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.lading.cli.Main;
import io.lading.harness.LadingRunner;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Calls the command line as a person does, for its text. */
final class TextCommands {
    private TextCommands() {}

    static LadingRunner.Result call(LadingRunner lading, String... words) {
        return run(
                lading,
                Stream.concat(Stream.of(words), Stream.of("--to", lading.url())).toList());
    }

    /** Runs a command that Lading printed, once a real shell has cut it into words. */
    static LadingRunner.Result paste(LadingRunner lading, String command) throws IOException {
        Process shell = new ProcessBuilder("bash").start();
        try (var script = shell.getOutputStream()) {
            script.write(("printf '%s\\0' " + command).getBytes(UTF_8));
        }
        List<String> words = List.of(new String(shell.getInputStream().readAllBytes(), UTF_8).split("\0", -1));
        assertThat(words).startsWith("lading");
        return run(lading, words.subList(1, words.size() - 1));
    }

    private static LadingRunner.Result run(LadingRunner lading, List<String> words) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        int exit = Main.run(
                words.toArray(new String[0]),
                Map.of("HOME", lading.folder().toString()),
                InputStream.nullInputStream(),
                new PrintStream(out, true, UTF_8),
                new PrintStream(err, true, UTF_8));
        return new LadingRunner.Result(exit, Map.of(), out.toString(UTF_8), err.toString(UTF_8));
    }
}
