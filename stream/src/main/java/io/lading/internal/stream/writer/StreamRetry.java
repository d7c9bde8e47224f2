package io.lading.internal.stream.writer;

import io.lading.LadingException;
import io.lading.Message;
import io.lading.Option;
import io.lading.internal.job.RetryPolicy;
import io.lading.internal.server.ServerException;
import org.jspecify.annotations.Nullable;

/**
 * A stream's addition to {@link RetryPolicy}: it waits out an outage for ever, but not a statement that fails each time
 * although the server can be reached. One thread uses it.
 */
public final class StreamRetry {
    private static final int MAX_REPEATS = 6;

    private final RetryPolicy policy;
    private @Nullable Throwable lastCause;
    private int repeats;

    public StreamRetry(RetryPolicy policy) {
        this.policy = policy;
    }

    /** Returns a server's or Lading's failure if it is an outage, and else throws it. */
    public static LadingException requireOutage(RuntimeException thrown) {
        LadingException failure =
                thrown instanceof ServerException server ? server.explained() : (LadingException) thrown;
        if (failure.kind() != LadingException.Kind.INTERRUPTED) {
            throw failure;
        }
        return failure;
    }

    void noteProgress() {
        policy.noteProgress();
        repeats = 0;
    }

    /**
     * Throws a refusal once waiting is seen not to help.
     *
     * @param wasConnected whether a new connection had just worked, so that losing it says something of the statement
     * @return whether this is the first failure since the last progress
     */
    @SuppressWarnings("ReferenceEquality") // One failure may be reported many times.
    public boolean count(LadingException failure, boolean wasConnected) {
        if (!(failure.getCause() instanceof ServerException cause)
                || !(cause.isLimit() || (wasConnected && cause.isConnectionLost() && !cause.isClusterNotReady()))) {
            repeats = 0;
        } else if (cause != lastCause && ++repeats == MAX_REPEATS) {
            Message remedy = cause.isLimit()
                    ? Message.EMPTY
                    : Message.of(
                            " If a proxy fails on LOAD DATA LOCAL, give ",
                            Option.DRIVER_OPTION.with("allowLocalInfile=false"),
                            ".");
            throw new LadingException(
                    LadingException.Kind.REFUSED,
                    Message.of(
                            "The server can be reached, but the same step failed " + MAX_REPEATS + " times in a row. ",
                            failure.message(),
                            remedy),
                    cause);
        }
        lastCause = failure.getCause();
        return policy.failures() == 0;
    }

    public void pause() {
        policy.pauseBeforeRetry();
    }
}
