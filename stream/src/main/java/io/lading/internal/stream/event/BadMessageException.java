package io.lading.internal.stream.event;

import io.lading.Message;
import io.lading.Option;
import io.lading.stream.spi.ChangeEvent;

/** A message, or a value in it, that is not what its format says. It has no stack trace, as a stream can hold millions. */
final class BadMessageException extends Exception {
    private static final long serialVersionUID = 1L;
    private static final int MAX_SHOWN = 200;

    final transient ChangeEvent.Fault fault;

    /** @param remedy what {@link Message#of} takes */
    BadMessageException(String reason, Object... remedy) {
        this(new ChangeEvent.Fault(null, null, Message.of(reason), Message.of(remedy)));
    }

    BadMessageException(String reason) {
        this(reason, "Correct the event.");
    }

    BadMessageException(ChangeEvent.Fault fault) {
        super(fault.reason().toString(), null, false, false);
        this.fault = fault;
    }

    /** @param what such as "a whole number" */
    static BadMessageException expected(String what) {
        return new BadMessageException(
                "The value is not " + what + ", as its type demands.",
                "Correct the value, or its ",
                Option.SOURCE_TYPE,
                ".");
    }

    BadMessageException in(String field, String value) {
        String shown = value.substring(0, Math.min(value.length(), MAX_SHOWN));
        return new BadMessageException(new ChangeEvent.Fault(field, shown, fault.reason(), fault.remedy()));
    }
}
