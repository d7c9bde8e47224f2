package io.lading.support;

import io.lading.LadingException;
import io.lading.Message;
import io.lading.Option;
import io.lading.StoppedException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The message for a failure of this machine's disk. */
public final class DiskFailure {
    private static final Pattern NO_ROOM = Pattern.compile("space|quota|too large");

    private DiskFailure() {}

    /**
     * Says what could not be kept where, why, and what to do.
     *
     * @param option the one that chooses another place; null if the job is bound to this one
     */
    public static LadingException of(String what, Path path, IOException cause, @Nullable Option option) {
        return new StoppedException(
                Message.of(
                        "Cannot keep " + what + " in " + path + ": " + reasonAndRemedy(cause),
                        option == null ? "." : Message.of(", or name another place with ", option, ".")),
                cause);
    }

    /** Why it failed, and a sentence on what to do that has no full stop. */
    public static String reasonAndRemedy(IOException cause) {
        // The message of these two is only the file's name.
        if (cause instanceof NoSuchFileException) {
            return "there is no such folder. Make it";
        }
        if (cause instanceof AccessDeniedException) {
            return "permission denied. Allow it";
        }
        String reason = Objects.requireNonNullElse(
                cause instanceof FileSystemException named ? named.getReason() : cause.getMessage(), cause.toString());
        return reason + (NO_ROOM.matcher(reason).find() ? ". Make room there" : ". Fix that");
    }
}
