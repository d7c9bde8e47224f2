package io.lading;

import org.jspecify.annotations.Nullable;

/** The server, the network, the disk or a cancellation stopped the job. Running the same job resumes it. */
public final class StoppedException extends LadingException {
    private static final long serialVersionUID = 1L;

    private final boolean wasCancelled;

    /** One that nobody asked for. */
    public StoppedException(String message, @Nullable Throwable cause) {
        this(Message.of(message), cause);
    }

    /** One that nobody asked for, whose message may name options. */
    public StoppedException(Message message, @Nullable Throwable cause) {
        this(message, cause, null, false);
    }

    StoppedException(Message message, @Nullable Throwable cause, @Nullable Bill bill, boolean wasCancelled) {
        super(Kind.INTERRUPTED, message, cause, bill);
        this.wasCancelled = wasCancelled;
    }

    /** Whether a {@link Cancellation} or an interrupt asked for it, so that a retry would be unwelcome. */
    public boolean wasCancelled() {
        return wasCancelled;
    }
}
