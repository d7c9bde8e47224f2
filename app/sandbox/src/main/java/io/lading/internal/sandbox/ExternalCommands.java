package io.lading.internal.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds and runs other programs. */
final class ExternalCommands {
    private static final int ERROR_LINES = 5;

    private ExternalCommands() {}

    static Optional<Path> find(String program, Map<String, String> environment) {
        return Arrays.stream(environment.getOrDefault("PATH", "").split(File.pathSeparator, -1))
                .map(folder -> Path.of(folder, program))
                .filter(path -> path.isAbsolute() && Files.isExecutable(path))
                .findFirst();
    }

    /** Runs a command to its end. If it fails, the exception quotes the last of its output. */
    static void run(ProcessBuilder command) throws IOException, InterruptedException {
        Process process = command.redirectErrorStream(true).start();
        process.getOutputStream().close();
        try (InputStream stream = process.getInputStream()) {
            String output = new String(stream.readAllBytes(), UTF_8);
            if (process.waitFor() != 0) {
                throw new IOException(command.command().get(0) + " failed:\n" + errorTail(output));
            }
        }
    }

    /** The end of a program's output, without the server's routine notes. */
    static String errorTail(String output) {
        List<String> lines = output.lines()
                .filter(line -> !line.isBlank() && !line.contains("[Note]"))
                .toList();
        return String.join("\n", lines.subList(Math.max(0, lines.size() - ERROR_LINES), lines.size()));
    }
}
