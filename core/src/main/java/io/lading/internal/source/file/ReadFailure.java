package io.lading.internal.source.file;

import io.lading.LadingException;
import io.lading.RefusedException;
import io.lading.StoppedException;
import io.lading.internal.job.WorkerPool;
import java.io.IOException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;

/** The message for a file that cannot be read. */
public final class ReadFailure {
    private ReadFailure() {}

    /** Says why a file cannot be read: a refusal if it is missing or barred, and else an outage. */
    public static LadingException of(String name, IOException cause) {
        if (cause instanceof ClosedByInterruptException) {
            return WorkerPool.stopped(new InterruptedException());
        }
        if (cause instanceof NoSuchFileException missing) {
            return new RefusedException(missing.getFile() + ": no such file.");
        }
        if (cause instanceof AccessDeniedException denied) {
            return new RefusedException(denied.getFile() + ": permission denied.");
        }
        if (cause instanceof FileSystemException unusable) {
            return new RefusedException("Cannot open " + name + ": " + unusable.getReason() + ".");
        }
        return new StoppedException(
                "Cannot read " + name + ": " + Objects.toString(cause.getMessage(), "the reading was stopped") + ".",
                cause);
    }
}
