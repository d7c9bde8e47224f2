package io.lading.internal.stream.source;

import io.lading.LadingException;
import io.lading.Message;
import io.lading.Option;
import io.lading.RefusedException;
import io.lading.internal.stream.event.EventReader;
import io.lading.internal.stream.offset.StreamInput.SeenFile;
import io.lading.internal.stream.offset.StreamOffset;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the files that a followed name was rotated to while no stream ran. */
record MissedRotations(LineInput input, RowOptionHashes options, EventReader reader, StreamReport report) {
    /** The file that the last run stopped in, and those after it; none if that file still has the name. */
    List<LineInput> find(Path followed, List<StreamOffset> stored) {
        String name = followed.toAbsolutePath().normalize().toString();
        StreamOffset last = stored.stream()
                .filter(offset -> offset.input().constants().equals(options.constants())
                        && offset.input().files().stream()
                                .anyMatch(file -> file.path().equals(name)))
                .max(Comparator.comparingLong(StreamOffset::wroteAtMillis))
                .orElse(null);
        if (last == null) {
            return List.of();
        }
        List<SeenFile> beside = RotatedFiles.beside(followed);
        SeenFile old = beside.stream()
                .filter(file -> last.input().files().stream()
                        .anyMatch(seen -> seen.path().equals(name) && seen.becomes(file)))
                .filter(file -> isOf(last, Path.of(file.path())))
                .findFirst()
                .orElse(null);
        if (old == null && isOf(last, followed)) {
            return List.of();
        }
        // It may also have been copied or compressed.
        return withLater(
                old != null
                        ? old
                        : beside.stream()
                                .filter(file -> isOf(last, Path.of(file.path())))
                                .findFirst()
                                .orElse(null),
                beside);
    }

    private List<LineInput> withLater(@Nullable SeenFile old, List<SeenFile> beside) {
        if (old == null) {
            report.noteLinesLeftOut(
                    input.name() + " was replaced while no stream ran, and the old file is not in its folder. Any"
                            + " lines that it gained after the last run are not applied.");
            return List.of();
        }
        List<SeenFile> files = new ArrayList<>(List.of(old));
        beside.stream()
                .filter(file -> !file.equals(old)
                        && file.modifiedMicros() >= old.modifiedMicros()
                        && RotatedFiles.areOfOneSeries(file, old))
                .sorted(Comparator.comparingLong(SeenFile::modifiedMicros))
                .forEach(files::add);
        List<String> paths = files.stream().map(SeenFile::path).toList();
        if (!RotatedFiles.haveAnOrder(files)) {
            throw new RefusedException(Message.of(
                    input.name() + " was rotated while no stream ran, and the times of " + String.join(", ", paths)
                            + " do not tell their order. Stream them in their order, and then " + input.name()
                            + ", without ",
                    Option.FOLLOW,
                    "."));
        }
        report.note(input.name() + " was rotated while no stream ran, so the stream first reads "
                + String.join(", ", paths) + ".");
        return paths.stream().map(path -> unfollowed(Path.of(path))).toList();
    }

    private static LineInput unfollowed(Path path) {
        return new LineInput(path, InputStream.nullInputStream(), LineInput.Kind.FILE);
    }

    private boolean isOf(StreamOffset offset, Path file) {
        try (LineReader lines = unfollowed(file).open(() -> false)) {
            LineReader.Result result = lines.next();
            while (result == LineReader.Result.LINE && SourceApplier.isLeadingNotice(lines, reader)) {
                result = lines.next();
            }
            return offset.partition().startsWith(InputIdentity.contentName(lines));
        } catch (LadingException unreadable) {
            return false;
        }
    }
}
