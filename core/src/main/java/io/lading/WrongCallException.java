package io.lading;

import org.jspecify.annotations.Nullable;

/** A usage error: an option, a URL, a connection or a written value's class makes no sense. The calling code must change. */
public final class WrongCallException extends LadingException {
    private static final long serialVersionUID = 1L;

    /** One with no cause. */
    public WrongCallException(String message) {
        this(Message.of(message));
    }

    /** One with no cause, whose message may name options. */
    public WrongCallException(Message message) {
        this(message, null, null);
    }

    WrongCallException(Message message, @Nullable Throwable cause, @Nullable Bill bill) {
        super(Kind.WRONG_CALL, message, cause, bill);
    }
}
