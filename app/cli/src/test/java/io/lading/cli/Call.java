package io.lading.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.lading.cli.output.CommandEnvironment;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.PrintStream;
import java.util.Map;
import java.util.function.ToIntFunction;

/** What a command printed, and its exit status. */
public record Call(int status, String out, String err) {
    static Call of(String... args) {
        return in(Map.of(), "", args);
    }

    /** The streams are not UTF-8 ones, which must not matter. */
    static Call in(Map<String, String> environment, String input, String... args) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        int status = Main.run(
                args,
                environment,
                new ByteArrayInputStream(input.getBytes(UTF_8)),
                new PrintStream(out, false, ISO_8859_1),
                new PrintStream(err, false, ISO_8859_1));
        return new Call(status, out.toString(UTF_8), err.toString(UTF_8));
    }

    /** Runs one part of the command line, which gives a status. */
    public static Call capture(Map<String, String> environment, ToIntFunction<CommandEnvironment> part) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        int status = part.applyAsInt(new CommandEnvironment(
                environment,
                InputStream.nullInputStream(),
                new PrintStream(out, true, UTF_8),
                new PrintStream(err, true, UTF_8),
                false));
        return new Call(status, out.toString(UTF_8), err.toString(UTF_8));
    }
}
