package io.lading;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A failure whose message is written for the user: what happened, and what to do. {@link Lading} and {@link RowWriter}
 * throw the subclass for its {@link #kind}. Messages spell options as the command line does, and hold no password.
 */
public class LadingException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** What the caller can do about it. */
    public enum Kind {
        /** Running it again will not help. */
        REFUSED,
        /** A usage error: the options make no sense. */
        WRONG_CALL,
        /** The server, network or disk got in the way; the same job resumes. */
        INTERRUPTED
    }

    private final Kind kind;
    private final Message message;
    private final transient @Nullable Bill bill;

    /** A failure of any kind, with no bill, whose message names no option. */
    public LadingException(Kind kind, String message, @Nullable Throwable cause) {
        this(kind, Message.of(message), cause, null);
    }

    /** A failure of any kind, with no bill. */
    public LadingException(Kind kind, Message message, @Nullable Throwable cause) {
        this(kind, message, cause, null);
    }

    LadingException(Kind kind, Message message, @Nullable Throwable cause, @Nullable Bill bill) {
        super(message.toString(), cause);
        this.kind = kind;
        this.message = message;
        this.bill = bill;
    }

    /** The message in parts, for a program that has its own names for options. */
    public Message message() {
        return message;
    }

    /** What the caller can do about it. */
    public Kind kind() {
        return kind;
    }

    /** What the failed load left in the table. Empty if no load began, and after serialization. */
    public Optional<Bill> bill() {
        return Optional.ofNullable(bill);
    }
}
