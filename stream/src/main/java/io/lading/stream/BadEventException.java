package io.lading.stream;

import io.lading.Reject;

/** A bad event has stopped the stream. The events before it are in, and the stored offset is this event's. */
public final class BadEventException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final transient Reject reject;

    /** For the event that the stream stopped at. */
    public BadEventException(Reject reject) {
        super(reject.reason() + " " + reject.remedy());
        this.reject = reject;
    }

    /** Which event it is, and what is wrong with it. */
    public Reject reject() {
        return reject;
    }
}
