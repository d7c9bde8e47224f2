package io.lading.internal.rejects;

import io.lading.Reject;
import io.lading.WrongCallException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A stream's rejects folder, to which every run adds: the lines as they were written, and a reason for each. */
public record RejectedLines(Path path) {
    public static final String LINES = "events.jsonl";

    /** Refuses a folder that the user named, if writing rejects there could harm anything. */
    public static void requireSuitable(Path folder, @Nullable Path input) {
        new RejectsFolder(folder).requireSuitable(List.of());
        Path lines = folder.resolve(LINES);
        try {
            if (input != null && Files.exists(lines) && Files.isSameFile(input, lines)) {
                throw new WrongCallException(
                        "--rejects names " + folder + ", which holds the input. Name another folder.");
            }
        } catch (IOException e) {
            throw new RejectsFolder(folder).failure(e);
        }
    }

    /** Drops the last rejects, if they are an input's and lie past a line: those come again. */
    public void resume(String input, long line) {
        RejectsFolder folder = new RejectsFolder(path);
        if (!folder.holdsRejects()) {
            return;
        }
        try (Stream<String> reasons = folder.reasonLines()) {
            long length = 0;
            long keptLength = 0;
            long keptEnd = 0;
            for (Iterator<String> next = reasons.iterator(); next.hasNext(); ) {
                String text = next.next();
                Reason reason = Reason.parse(text);
                length += text.length() + 1;
                if (!reason.load().equals(input) || reason.reject().line() <= line) {
                    keptLength = length;
                    keptEnd = reason.file().equals(LINES) ? reason.end() : keptEnd;
                }
            }
            if (keptLength < length) {
                folder.cut(LINES, keptEnd);
            }
            folder.cut(RejectsFolder.REASONS, keptLength);
        } catch (IOException | UncheckedIOException e) {
            throw folder.failure(e);
        }
    }

    /** When this returns, they are on disk. When it fails, none is. */
    public void add(String input, List<Reject> rejects, List<byte[]> texts) {
        RejectsFolder folder = new RejectsFolder(path);
        long linesBefore = folder.length(LINES);
        ByteArrayOutputStream lines = new ByteArrayOutputStream();
        ByteArrayOutputStream reasons = new ByteArrayOutputStream();
        for (int index = 0; index < rejects.size(); index++) {
            lines.writeBytes(texts.get(index));
            lines.write('\n');
            reasons.writeBytes(new Reason(rejects.get(index), input, LINES, linesBefore + lines.size()).line());
        }
        folder.add(reasons, Map.of(LINES, lines));
    }
}
