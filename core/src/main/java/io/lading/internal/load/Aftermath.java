package io.lading.internal.load;

import io.lading.LadingException;
import io.lading.internal.job.AftermathException;

/**
 * What a failed load has left in its table, and how to go on.
 *
 * @param done rows that show, or were skipped for good
 * @param waiting rows that are committed to a work table
 */
record Aftermath(String table, State state, long done, long removed, long waiting) {
    /** How much is known of the table. */
    enum State {
        /** It holds whole chunks, and the ledger knows which. */
        CLEAN,
        /** Its engine cannot roll back, so part of a chunk may be in it too. */
        TORN,
        /** The same, and no ledger knows what is in. */
        UNRECORDED,
        /** It holds the whole load; what failed came afterwards. */
        FINISHED
    }

    LadingException addedTo(LadingException failure) {
        String message = String.valueOf(failure.getMessage());
        String sentences = sentences(failure.kind() == LadingException.Kind.INTERRUPTED);
        return new AftermathException(
                failure.kind(), message + (message.endsWith(".") ? " " : ". ") + sentences, failure);
    }

    private String sentences(boolean interrupted) {
        String advice = interrupted
                ? "Run the same command to carry on."
                : "Put that right, and run the command again to carry on.";
        String shown = done + " rows are done and stay in table " + table
                + (removed > 0 ? ", and " + removed + " are removed. " : ". ");
        return switch (state) {
            case FINISHED ->
                "The load itself is finished: " + shown.strip()
                        + (interrupted
                                ? " A server that crashes can lose its last commits; run the same command to make sure."
                                : "");
            case UNRECORDED ->
                "At least " + done + " rows are in table " + table + ", and with no ledger the load cannot carry on.";
            case TORN -> shown + "Its engine cannot roll back, so part of the next chunk may be in too. " + advice;
            case CLEAN -> {
                if (done > 0 || removed > 0) {
                    yield shown + advice;
                }
                if (interrupted && waiting > 0) {
                    yield waiting + " rows wait in a work table, and show in table " + table + " only at the end. "
                            + advice;
                }
                yield interrupted ? advice : "Nothing was loaded.";
            }
        };
    }
}
