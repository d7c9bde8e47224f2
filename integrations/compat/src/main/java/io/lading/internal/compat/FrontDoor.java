package io.lading.internal.compat;

import io.lading.LadingException;
import java.util.List;

/** Stands in for another tool's command. Implementations are services, found by their name. */
public interface FrontDoor {
    /** The word after {@code lading}. */
    String name();

    /** What {@code --help} prints. */
    String help();

    /**
     * Reads the tool's words, from which Lading's own options have been taken.
     *
     * @throws LadingException for a wrong call, and for what would change rows and is not supported
     */
    Translation translate(List<String> words, Caller caller);

    /** The tool's exit status for Lading's: 0 done, 1 refused, 2 wrong call, 3 interrupted. */
    default int exitStatus(int ladingStatus) {
        return ladingStatus;
    }

    /** The exit status after {@link #help}. */
    default int helpStatus() {
        return 0;
    }
}
