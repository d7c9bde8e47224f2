package io.lading.internal.stream.writer;

import io.lading.Reject;

/** A bad event has stopped the stream. The events before it are in, and the stored position is this event's. */
public final class BadEventException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final transient Reject reject;

    BadEventException(Reject reject) {
        super(reject.reason() + " " + reject.remedy());
        this.reject = reject;
    }

    public Reject reject() {
        return reject;
    }
}
