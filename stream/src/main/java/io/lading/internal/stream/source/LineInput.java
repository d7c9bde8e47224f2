package io.lading.internal.stream.source;

import io.lading.RefusedException;
import io.lading.WrongCallException;
import io.lading.internal.source.file.ReadFailure;
import io.lading.internal.stream.offset.StreamInput.SeenFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Where a stream's lines come from.
 *
 * @param path null for standard input
 *
 */
public record LineInput(@Nullable Path path, InputStream standardInput, Kind kind) implements LineSource {
    /** Unlike a pipe, a file can be read again. */
    public enum Kind {
        PIPE,
        FILE,
        FOLLOWED_FILE
    }

    /** The input that a path or {@code -} names. */
    public static LineInput of(String name, InputStream standardInput, boolean follows) {
        if (name.equals("-")) {
            return new LineInput(null, standardInput, Kind.PIPE);
        }
        if (name.contains("://")) {
            throw new WrongCallException(
                    "A stream reads a file on this machine, or standard input. Pipe the events in.");
        }
        try {
            Path path = Path.of(name);
            BasicFileAttributes found = Files.readAttributes(path, BasicFileAttributes.class);
            if (found.isDirectory()) {
                throw new RefusedException(name + " is a folder. Name one file, or pipe the files in, in their order.");
            }
            return new LineInput(
                    path, standardInput, !found.isRegularFile() ? Kind.PIPE : follows ? Kind.FOLLOWED_FILE : Kind.FILE);
        } catch (IOException e) {
            throw ReadFailure.of(name, e);
        }
    }

    public boolean isFile() {
        return kind != Kind.PIPE;
    }

    boolean follows() {
        return kind == Kind.FOLLOWED_FILE;
    }

    public String name() {
        return path == null ? "standard input" : path.toString();
    }

    /** 0 if it has no known end. */
    long size() {
        return path != null && kind == Kind.FILE ? path.toFile().length() : 0;
    }

    /** A file ends where it ends now, even if it is followed. */
    @Override
    public LineReader open(BooleanSupplier stopping) {
        Path named = path;
        return new LineReader(
                name(),
                named != null && isFile()
                        ? new PrefetchingByteSource(new FileByteSource(named))
                        : new PipeByteSource(
                                name(), () -> named == null ? standardInput : Files.newInputStream(named), stopping));
    }

    @Override
    public @Nullable SeenFile file() {
        return path != null && isFile() ? RotatedFiles.describe(path) : null;
    }
}
