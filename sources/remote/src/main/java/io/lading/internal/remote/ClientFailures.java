package io.lading.internal.remote;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Looks into the layers in which client libraries wrap a failure. */
final class ClientFailures {
    private ClientFailures() {}

    static <T extends Throwable> @Nullable T innermost(Throwable failure, Class<T> type) {
        T found = null;
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (type.isInstance(cause)) {
                found = type.cast(cause);
            }
        }
        return found;
    }

    /** Without a full stop, and without the stack trace that a server may send along. */
    static String firstLine(Throwable failure) {
        String message = Objects.requireNonNullElse(
                failure.getMessage(), failure.getClass().getSimpleName());
        return message.lines().findFirst().orElse("").replaceFirst("[.\\s]+$", "");
    }
}
