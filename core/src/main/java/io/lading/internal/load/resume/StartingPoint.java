package io.lading.internal.load.resume;

import io.lading.Counts;
import io.lading.Message;
import io.lading.internal.ledger.LoadRecord;
import io.lading.internal.load.prepare.PreparedInput;
import java.util.List;

/** What is left of a load, given what earlier loads have done. */
public sealed interface StartingPoint permits StartingPoint.AlreadyLoaded, StartingPoint.JustFinished, ResumePoint {
    /** Sentences for the bill. */
    List<Message> notes();

    /** An earlier load has done the same work, so this one does nothing. */
    record AlreadyLoaded(List<Message> notes) implements StartingPoint {}

    /** A killed run had written every row, and this run has only completed its table swap. */
    record JustFinished(PreparedInput input, LoadRecord load, Counts counts, List<Message> notes)
            implements StartingPoint {}
}
