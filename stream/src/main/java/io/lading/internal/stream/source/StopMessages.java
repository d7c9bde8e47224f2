package io.lading.internal.stream.source;

import io.lading.LadingException;
import io.lading.Mode;
import io.lading.RefusedException;
import io.lading.Reject;
import io.lading.StoppedException;
import io.lading.internal.stream.writer.StreamJob;
import io.lading.stream.LostRowsException;

/**
 * Says why a stream has stopped, and how to go on from there.
 *
 * @param isRemembered whether a later run finds the input's position
 */
record StopMessages(LineInput input, StreamJob job, boolean isRemembered, boolean hasLedger) {
    String stoppedAt(Reject bad) {
        return "The stream stopped at a bad event, on line " + bad.line() + " of " + bad.source()
                + ". The events before it are in. "
                + (!hasLedger && isRemembered
                        ? "Without a ledger each run starts at the first line, and an event that is applied again can clash with later ones. Stream only the lines that are not in yet"
                        : isRemembered
                                ? "Fix it and run the same command, which carries on there"
                                : "Send the events again from there on")
                + ", or let bad events pass with " + (job.maxRejects() > 0 ? "a greater " : "") + "--max-rejects.";
    }

    String nextRun() {
        return hasLedger
                ? "The same command carries on."
                : "Without a ledger, the same command starts at the first line.";
    }

    LadingException stopped(LadingException cause) {
        return new StoppedException(
                isRemembered
                        ? "Stopped by a signal. " + nextRun()
                        : "Stopped by a signal while the server was out of reach, so the last events that were read are not in.",
                cause);
    }

    RefusedException lostRows(LostRowsException e) {
        return new RefusedException(e.getMessage() + " To apply the events from the start, "
                + (input.isFile() ? "run the command" : "send them again") + " with --again"
                + (job.mode() == Mode.APPEND ? ", which adds any that are still in a second time" : "")
                + ". To go on without those rows, give --allow lost-records.");
    }

    RefusedException lostFromPipe(long kept) {
        return new RefusedException("The server has lost events that it had confirmed, and " + input.name()
                + " cannot be read again. The first " + kept + " events are in. "
                + (isRemembered
                        ? "Send all of them again, under the same --load-id."
                        : "Send the events again from number " + (kept + 1) + " on, not counting blank lines."));
    }
}
