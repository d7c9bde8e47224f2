package io.lading.endtoend.faults.seeded;

import io.lading.harness.LadingRunner;
import io.lading.harness.LadingRunner.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Reads what the commands of a round have rejected. */
record RejectsFolderReader(Path path) {
    static RejectsFolderReader in(Path folder) {
        return new RejectsFolderReader(folder.resolve("rejects"));
    }

    /** Each reason's input file and line, as in {@code a.csv:7}. */
    List<String> places() throws IOException {
        Path reasons = path.resolve("_reasons.jsonl");
        List<String> places = new ArrayList<>();
        for (String line : Files.exists(reasons) ? Files.readAllLines(reasons) : List.<String>of()) {
            Result reason = LadingRunner.result(0, line, "");
            places.add(Path.of(reason.text("source")).getFileName() + ":" + reason.number("line"));
        }
        return places;
    }

    /** The lines of all files of rejected rows. */
    List<String> lines(int headerLines) throws IOException {
        List<String> lines = new ArrayList<>();
        try (Stream<Path> files = Files.exists(path) ? Files.list(path) : Stream.empty()) {
            for (Path file : files.toList()) {
                if (!file.getFileName().toString().matches("[_.].*")) {
                    Files.readAllLines(file).stream().skip(headerLines).forEach(lines::add);
                }
            }
        }
        return lines;
    }
}
