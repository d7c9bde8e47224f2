package io.lading.internal.stream.writer;

import io.lading.LadingException;
import io.lading.internal.server.ServerException;
import org.jspecify.annotations.Nullable;

/**
 * Tells an outage, which a stream waits out, from a statement that fails each time although the server is there. One
 * thread uses it.
 */
final class RepeatedFailures {
    private static final int MOST_IN_A_ROW = 6;

    private @Nullable Throwable last;
    private int inARow;

    /** For progress, or a server that could not be reached. */
    void reset() {
        inARow = 0;
    }

    /**
     * Throws a refusal once waiting is seen not to help.
     *
     * @param wasConnected whether a new connection had just worked, so that losing it says something of the statement
     */
    @SuppressWarnings("ReferenceEquality") // One failure may be reported many times.
    void count(LadingException failure, boolean wasConnected) {
        if (!(failure.getCause() instanceof ServerException cause)
                || !(cause.isLimit() || (wasConnected && cause.isConnectionLost() && !cause.isClusterNotReady()))) {
            reset();
        } else if (cause != last && ++inARow == MOST_IN_A_ROW) {
            throw new LadingException(
                    LadingException.Kind.REFUSED,
                    "The server can be reached, but the same step failed " + MOST_IN_A_ROW + " times in a row. "
                            + failure.getMessage()
                            + (cause.isLimit()
                                    ? ""
                                    : " If a proxy fails on LOAD DATA LOCAL, give --driver-option allowLocalInfile=false."),
                    cause);
        }
        last = failure.getCause();
    }
}
