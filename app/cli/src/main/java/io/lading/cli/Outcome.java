package io.lading.cli;

import io.lading.LadingException;
import java.util.Locale;

/** How a command ended. */
enum Outcome {
    DONE(0),
    ALREADY_LOADED(0),
    REFUSED(1),
    WRONG_CALL(2),
    INTERRUPTED(3);

    final int exitStatus;

    Outcome(int exitStatus) {
        this.exitStatus = exitStatus;
    }

    static Outcome of(LadingException failure) {
        return switch (failure.kind()) {
            case REFUSED -> REFUSED;
            case WRONG_CALL -> WRONG_CALL;
            case INTERRUPTED -> INTERRUPTED;
        };
    }

    /** The value of {@code status} in JSON. */
    String word() {
        return name().toLowerCase(Locale.ROOT);
    }
}
