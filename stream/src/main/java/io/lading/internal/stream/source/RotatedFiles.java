package io.lading.internal.stream.source;

import io.lading.internal.source.file.ReadFailure;
import io.lading.internal.stream.offset.StreamInput.SeenFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the files that a followed one may have been rotated to: those in its folder whose names start alike. */
final class RotatedFiles {
    private static final Pattern COMPRESSED = Pattern.compile("\\.(gz|bz2|xz|zst|lz4)$");
    private static final Pattern DIGITS = Pattern.compile("[0-9]+");

    private RotatedFiles() {}

    /** Null if there is no such file. */
    static @Nullable SeenFile describe(Path path) {
        try {
            BasicFileAttributes found = Files.readAttributes(path, BasicFileAttributes.class);
            return new SeenFile(
                    path.toAbsolutePath().normalize().toString(),
                    Objects.toString(found.fileKey(), "").replace(" ", ""),
                    found.size(),
                    found.lastModifiedTime().to(TimeUnit.MICROSECONDS));
        } catch (NoSuchFileException e) {
            return null;
        } catch (IOException e) {
            throw ReadFailure.of(path.toString(), e);
        }
    }

    static Path folderOf(Path followed) {
        return Objects.requireNonNull(followed.toAbsolutePath().getParent());
    }

    /** The latest first. An editor's backup is none of them. */
    static List<SeenFile> beside(Path followed) {
        String name = String.valueOf(followed.getFileName());
        String stem = name.indexOf('.', 1) < 0 ? name : name.substring(0, name.indexOf('.', 1));
        try (Stream<Path> paths = Files.list(folderOf(followed))) {
            return paths.filter(path -> {
                        String other = String.valueOf(path.getFileName());
                        return other.startsWith(stem) && !other.equals(name) && !other.endsWith("~");
                    })
                    .filter(path -> Files.isRegularFile(path) && Files.isReadable(path))
                    .flatMap(path -> Stream.ofNullable(describe(path)))
                    .sorted(Comparator.comparingLong(SeenFile::modifiedMicros).reversed())
                    .toList();
        } catch (IOException unlistable) {
            // The callers stop where a file that they need is not found.
            return List.of();
        }
    }

    static boolean isCompressed(SeenFile file) {
        return COMPRESSED.matcher(file.path()).find();
    }

    /** Whether two names differ only in their numbers and their compression, as {@code a.2.gz} and {@code a.1} do. */
    static boolean areOfOneSeries(SeenFile one, SeenFile other) {
        return series(one).equals(series(other));
    }

    private static String series(SeenFile file) {
        return DIGITS.matcher(COMPRESSED.matcher(file.path()).replaceFirst("")).replaceAll("0");
    }

    /** Whether no two were changed at the same time, so that their times give their order. */
    static boolean haveAnOrder(List<SeenFile> files) {
        return files.stream().mapToLong(SeenFile::modifiedMicros).distinct().count() == files.size();
    }
}
