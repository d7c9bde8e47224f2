package io.lading.internal.value;

import io.lading.Message;

/** A value that its column cannot hold as meant. It has no stack trace, since a file can hold millions. */
public final class BadValueException extends Exception {
    private static final long serialVersionUID = 1L;

    private final Message reason;
    private final Message remedy;

    /** Both are sentences, which name neither the file nor the column. */
    public BadValueException(Message reason, Message remedy) {
        super(null, null, /* enableSuppression= */ false, /* writableStackTrace= */ false);
        this.reason = reason;
        this.remedy = remedy;
    }

    /** For a reason that names no option. */
    public BadValueException(String reason, Message remedy) {
        this(Message.of(reason), remedy);
    }

    /** For sentences that name no option. */
    public BadValueException(String reason, String remedy) {
        this(Message.of(reason), Message.of(remedy));
    }

    @Override
    public String getMessage() {
        return reason.toString();
    }

    public Message reason() {
        return reason;
    }

    public Message remedy() {
        return remedy;
    }
}
