package io.lading;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A failure whose message is written for the user: what happened, and what to do. {@link Lading} and {@link RowWriter}
 * throw the subclass for its {@link #kind}. Messages spell options as the command line does, and hold no password.
 */
public sealed class LadingException extends RuntimeException
        permits RefusedException, WrongCallException, StoppedException {
    private static final long serialVersionUID = 1L;

    /** What the caller can do about it. */
    public enum Kind {
        /** Running it again will not help. */
        REFUSED,
        /** The options make no sense. */
        WRONG_CALL,
        /** The server, network or disk got in the way; the same job carries on. */
        INTERRUPTED
    }

    private final Kind kind;
    private final boolean tellsAftermath;
    private final transient @Nullable Bill bill;

    /** A failure of any kind, with no bill. */
    public LadingException(Kind kind, String message, @Nullable Throwable cause) {
        this(kind, message, cause, false, null);
    }

    LadingException(Kind kind, String message, @Nullable Throwable cause, boolean tellsAftermath, @Nullable Bill bill) {
        super(message, cause);
        this.kind = kind;
        this.tellsAftermath = tellsAftermath;
        this.bill = bill;
    }

    /** A failure whose message says what the table holds now, and how to go on. */
    public static LadingException withAftermath(Kind kind, String message, @Nullable Throwable cause) {
        return new LadingException(kind, message, cause, true, null);
    }

    /** Whether it came from {@link #withAftermath}. */
    public boolean tellsAftermath() {
        return tellsAftermath;
    }

    /** A failure of kind {@link Kind#REFUSED}. */
    public static LadingException refused(String message) {
        return new RefusedException(message);
    }

    /** A failure of kind {@link Kind#WRONG_CALL}. */
    public static LadingException wrongCall(String message) {
        return new WrongCallException(message);
    }

    /** A failure of kind {@link Kind#INTERRUPTED}. */
    public static LadingException interrupted(String message, @Nullable Throwable cause) {
        return new StoppedException(message, cause);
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
