package io.lading.internal.compat;

import io.lading.RefusedException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** The files in which other tools describe their jobs, and the paths in them. */
public final class JobFiles {
    private static final int MAX_BYTES = 16 << 20;

    private JobFiles() {}

    public static byte[] read(Path file) {
        try (InputStream stream = Files.newInputStream(file)) {
            byte[] bytes = stream.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw new RefusedException(file + " is larger than 16 MiB, so it describes no job.");
            }
            return bytes;
        } catch (NoSuchFileException e) {
            throw new RefusedException(file + ": no such file.");
        } catch (IOException e) {
            throw new RefusedException("Cannot read " + file + ": " + e + ".");
        }
    }

    /** A {@code file:} URL as a path; anything else as it is. */
    public static String withoutFileScheme(String address) {
        return address.replaceFirst("^file:(//(localhost)?(?=/))?", "");
    }

    public static boolean isRemote(String address) {
        return address.matches("(?s)[A-Za-z][A-Za-z0-9+.-]+://.*");
    }
}
