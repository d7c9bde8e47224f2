package io.lading.internal.tail;

import io.lading.RefusedException;
import io.lading.internal.job.Workers;
import io.lading.internal.stream.Losses;
import io.lading.internal.stream.Patience;
import io.lading.internal.stream.Position;
import io.lading.internal.stream.StreamWriter;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Finds where an input carries on. It is known by its first change, and is the same if all up to its position is. */
final class Resumption {
    private final LineInput input;
    private final StreamWriter writer;
    private final Patience patience;
    private final Consumer<String> note;
    private final boolean appends;

    /** Where an input carries on: at its start if {@code position} is null, and else after the line that was read last. */
    record Start(@Nullable Position position) {}

    Resumption(LineInput input, StreamWriter writer, Patience patience, Consumer<String> note, boolean appends) {
        this.input = input;
        this.writer = writer;
        this.patience = patience;
        this.note = note;
        this.appends = appends;
    }

    /**
     * Claims the input's partition.
     *
     * @param lines at their first change
     * @return null if the input has to be opened again, and is then known to be new
     */
    @Nullable
    Start claim(String partition, Lines lines, boolean again) {
        Position position = patience.get(() -> writer.claim(List.of(partition)).get(partition));
        Losses losses = patience.get(() -> writer.losses(partition));
        if (!losses.tables().isEmpty() && !again) {
            note.accept("Since the last run, " + String.join(", ", losses.tables()) + " was dropped or emptied"
                    + (losses.areAll()
                            ? ", so the stream starts over."
                            : ". To fill it anew, start over with --again."));
        }
        if (losses.areAll()) {
            // Once this input has filled the tables again, the others could no longer tell that their rows are gone.
            patience.run(writer::forgetLost);
        }
        if (again || losses.areAll()) {
            patience.run(() -> writer.forget(partition));
            return claim(partition, lines, false);
        }
        if (position != null && !reaches(lines, position)) {
            startOver(partition, position);
            return null;
        }
        if (!writer.ahead(partition).isEmpty() && !(input.isFile() && hasAll(writer.ahead(partition)))) {
            writer.distrustAhead(partition);
        }
        return new Start(position);
    }

    private void startOver(String partition, Position position) {
        String differs = input.name() + " starts like an input of which " + position.offset()
                + " events are in, but differs within those";
        if (appends || !input.isFile()) {
            throw new RefusedException(differs + ". To apply all of its events"
                    + (appends ? ", and add any that are in a second time" : "") + ", give --again.");
        }
        note.accept(differs + ", so it is applied from its start.");
        patience.run(() -> writer.forget(partition));
    }

    private boolean hasAll(List<Position> positions) {
        try (Lines lines = input.open(false, patience::isStopping)) {
            return positions.stream()
                    .sorted(Comparator.comparingLong(Position::offset))
                    .allMatch(position -> reaches(lines, position));
        }
    }

    /** Reads on to a position, and tells whether the lines up to there are those that it was stored for. */
    private boolean reaches(Lines lines, Position position) {
        while (lines.count() < position.offset()) {
            Lines.Step step = lines.next();
            if (patience.isStopping()) {
                throw Workers.stopped(new InterruptedException());
            }
            boolean mayCome = step == Lines.Step.NOTHING_YET && (!input.isFile() || lines.isUnsettled());
            if (step != Lines.Step.LINE && !mayCome) {
                return false;
            }
        }
        // The lines before the first change are part of the partition's name.
        return position.offset() < lines.count() || position.mark().startsWith(LineOrigin.spell(lines.chain()));
    }
}
