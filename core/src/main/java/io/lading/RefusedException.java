package io.lading;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The input, the table or the server is at fault, and running the job again will not help. */
public final class RefusedException extends LadingException {
    private static final long serialVersionUID = 1L;

    private final @Nullable Reject reject;

    /** A refusal that names no row. */
    public RefusedException(String message) {
        this(Message.of(message));
    }

    /** A refusal that names no row, and may name options. */
    public RefusedException(Message message) {
        this(message, null, null, null);
    }

    RefusedException(Message message, @Nullable Throwable cause, @Nullable Bill bill, @Nullable Reject reject) {
        super(Kind.REFUSED, message, cause, bill);
        this.reject = reject;
    }

    /** The first refused row's source, line, column, value and reason. Empty if no row was refused. */
    public Optional<Reject> reject() {
        return Optional.ofNullable(reject);
    }
}
