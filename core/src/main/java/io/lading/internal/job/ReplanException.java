package io.lading.internal.job;

/** The one signal to abandon an attempt and plan the load again. It is no failure, and never reaches the user. */
public final class ReplanException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final ReplanReason reason;

    ReplanException(ReplanReason reason) {
        super(reason.name(), null, false, false);
        this.reason = reason;
    }

    public ReplanReason reason() {
        return reason;
    }
}
