package io.lading.internal.job;

import io.lading.LadingException;
import io.lading.Message;
import org.jspecify.annotations.Nullable;

/** A failure whose message already says what the table holds now, and how to resume. */
public final class CompleteMessageException extends LadingException {
    private static final long serialVersionUID = 1L;

    public CompleteMessageException(Kind kind, Message message, @Nullable Throwable cause) {
        super(kind, message, cause);
    }

    public CompleteMessageException(Kind kind, String message, @Nullable Throwable cause) {
        super(kind, message, cause);
    }
}
