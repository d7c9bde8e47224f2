package io.lading.internal.stream.source;

import io.lading.Mode;
import io.lading.RefusedException;
import io.lading.internal.job.WorkerPool;
import io.lading.internal.stream.offset.StreamInput;
import io.lading.internal.stream.offset.StreamOffset;
import io.lading.internal.stream.writer.EmptiedTables;
import io.lading.internal.stream.writer.OutageRetry;
import io.lading.internal.stream.writer.StreamJob;
import io.lading.internal.stream.writer.StreamRisk;
import io.lading.internal.stream.writer.StreamWriter;
import io.lading.stream.StreamPosition;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds where a source carries on. It is known by its first change, and is the same if all up to its position is. */
final class ResumePointFinder {
    private final LineInput input;
    private final StreamJob job;
    private final StreamWriter writer;
    private final OutageRetry patience;
    private final Consumer<String> note;

    ResumePointFinder(
            LineInput input, StreamJob job, StreamWriter writer, OutageRetry patience, Consumer<String> note) {
        this.input = input;
        this.job = job;
        this.writer = writer;
        this.patience = patience;
        this.note = note;
    }

    /** Claims a file that has taken a followed name, and so is new whatever it holds. */
    StreamOffset claimNew(SourceRun run, InputIdentity identity) {
        String partition = identity.newPartitionAmong(patience.get(writer::bookmarks));
        run.partition = partition;
        return claim(partition, found -> recorded(found, identity));
    }

    /**
     * Claims a source that earlier runs may have met, and settles whether it starts over.
     *
     * @param again whether it does, whatever is stored
     * @param stamped whether its first change says when it happened, so that the same content means the same events
     */
    StreamOffset claimFirst(SourceRun run, InputIdentity identity, boolean again, boolean stamped) {
        String partition = identity.partitionAmong(patience.get(writer::bookmarks));
        run.partition = partition;
        StreamOffset stored = claim(partition, found -> found.input().isKnown() ? found : recorded(found, identity));
        if (again) {
            run.startOver();
        }
        stored = checkTables(run, stored, again);
        if (!stamped
                && stored.offset() >= 0
                && !run.mustRestart(writer.lastCommit())
                && identity.repeatsOverwritten(stored, patience.get(writer::bookmarksOfAllStreams))
                && !addsRowsAgain(stored)) {
            note.accept(
                    input.name() + " starts like an earlier file, whose rows later events have overwritten, so it is"
                            + " applied from its start.");
            run.startOver();
        }
        return stored;
    }

    /** Claims it after the server has lost commits, or when it is opened a second time. */
    StreamOffset claimAgain(String partition) {
        return claim(partition, same -> same);
    }

    private StreamOffset claim(String partition, UnaryOperator<StreamOffset> change) {
        return patience.get(() -> writer.claim(partition, change));
    }

    private static StreamOffset recorded(StreamOffset bookmark, InputIdentity identity) {
        return bookmark.with(identity.addedTo(bookmark.input()));
    }

    private StreamOffset checkTables(SourceRun run, StreamOffset stored, boolean again) {
        String partition = stored.partition();
        EmptiedTables losses = patience.get(() -> writer.losses(partition));
        List<String> lacking = patience.get(() -> writer.tablesLackingRows(partition));
        List<String> all =
                Stream.concat(losses.tables().stream(), lacking.stream()).toList();
        String names = String.join(", ", all);
        if (!again && losses.areAll()) {
            note.accept("Since the last run, " + names + " was dropped or emptied, so the stream starts over.");
            run.startOver();
        } else if (!again && !all.isEmpty()) {
            String lost = "Table " + names + " no longer has the rows that earlier runs wrote from " + input.name()
                    + ": it was dropped, emptied, restored from a backup or changed by someone else.";
            if (!job.allows(StreamRisk.LOST_RECORDS)) {
                throw new RefusedException(lost + " To apply the events from the start"
                        + (addsRowsAgain(stored) ? ", which adds any that are still in a second time" : "")
                        + ", give --again, and then stream any later files. To go on without those rows, give"
                        + " --allow lost-records.");
            }
            note.accept(lost);
            return claim(partition, found -> without(found, all));
        }
        // Once this source has filled the tables again, the others could no longer tell that their rows are gone.
        patience.run(() -> writer.forgetLost(lacking));
        return stored;
    }

    private static StreamOffset without(StreamOffset bookmark, List<String> tables) {
        StreamOffset rest = bookmark;
        for (String table : tables) {
            rest = rest.without(table);
        }
        return rest;
    }

    /**
     * Reads on to the position of a claimed source.
     *
     * @param lines at their first change
     * @return the bookmark from which it goes on; null if the source has to be opened again
     */
    @Nullable
    StreamOffset seek(SourceRun run, InputIdentity identity, StreamOffset stored, Lines lines) {
        String partition = stored.partition();
        if (run.mustRestart(writer.lastCommit())) {
            StreamOffset start = stored.equals(recorded(stored.restarted(), identity))
                    ? stored
                    : claim(partition, found -> recorded(found.restarted(), identity));
            run.restarted(writer.lastCommit());
            return start;
        }
        StreamPosition position = new StreamPosition(stored.offset(), stored.mark());
        boolean differs = stored.offset() >= 0 && !reaches(lines, position);
        if (differs) {
            requireHarmlessToRepeat(position, addsRowsAgain(stored));
        }
        if (differs || (stored.offset() >= 0 && makesOtherRows(run, identity, stored))) {
            run.startOver();
            return null;
        }
        StreamInput before = stored.input();
        if (stored.offset() >= 0 && !before.files().isEmpty() && !identity.hasKnownName(before) && !input.follows()) {
            note.accept(input.name() + " starts with the events of "
                    + before.files().get(before.files().size() - 1).path()
                    + ", which are in. Without --again, its lines"
                    + " up to line " + lines.number() + LineStream.NOT_APPLIED);
        }
        if (input.isFile()
                && !identity.addedTo(before).equals(before)
                && !claim(partition, found -> recorded(found, identity)).hasSamePosition(stored)) {
            // The position has moved between the two claims.
            return null;
        }
        List<StreamPosition> ahead = writer.ahead(partition);
        if (!ahead.isEmpty() && !(input.isFile() && hasAll(run, ahead))) {
            writer.distrustAhead(partition);
        }
        return stored;
    }

    /** Whether an event that is applied again adds its row again, as it does in a log or the mirror of a keyless table. */
    private boolean addsRowsAgain(StreamOffset stored) {
        return job.mode() == Mode.APPEND || patience.get(() -> writer.mayHoldEqualRows(stored.filled()));
    }

    /** The source differs from the one that the position was stored for. */
    private void requireHarmlessToRepeat(StreamPosition position, boolean addsRows) {
        String differs = input.name() + " starts like an input of which " + position.offset()
                + " events are in, but differs within those";
        if (addsRows || !input.isFile()) {
            throw new RefusedException(differs + ". To apply all of its events"
                    + (addsRows ? ", and add any that are in a second time" : "") + ", give --again.");
        }
        note.accept(differs + ", so it is applied from its start.");
    }

    /** An option that is added to get past a bad event is meant for the lines that are left. With none left, it is not. */
    private boolean makesOtherRows(SourceRun run, InputIdentity identity, StreamOffset stored) {
        StreamInput before = stored.input();
        if (!before.isKnown()
                || before.options().equals(identity.options().others())
                || !input.isFile()
                || input.follows()
                || hasLines(run, stored.offset() + 1)) {
            return false;
        }
        String differs = input.name() + " was applied with other options";
        if (addsRowsAgain(stored) && (identity.hasKnownName(before) || identity.isKnownFile(before))) {
            throw new RefusedException(differs + ". To add its rows a second time, with these, give --again.");
        }
        note.accept("The content of " + differs + ", so it is applied from its start.");
        return true;
    }

    private boolean hasLines(SourceRun run, long count) {
        try (Lines lines = run.source.open(patience::isStopping)) {
            return skipTo(lines, count);
        }
    }

    private boolean hasAll(SourceRun run, List<StreamPosition> positions) {
        try (Lines lines = run.source.open(patience::isStopping)) {
            return positions.stream()
                    .sorted(Comparator.comparingLong(StreamPosition::offset))
                    .allMatch(position -> reaches(lines, position));
        }
    }

    /** Reads on to a position, and tells whether the lines up to there are those that it was stored for. */
    private boolean reaches(Lines lines, StreamPosition position) {
        // The lines before the first change are part of the partition's name.
        return skipTo(lines, position.offset())
                && (position.offset() < lines.count() || position.mark().startsWith(LineOrigin.spell(lines.chain())));
    }

    private boolean skipTo(Lines lines, long count) {
        while (lines.count() < count) {
            Lines.Step step = lines.next();
            if (patience.isStopping()) {
                throw WorkerPool.stopped(new InterruptedException());
            }
            boolean mayCome = step == Lines.Step.NOTHING_YET && (!input.isFile() || lines.isUnsettled());
            if (step != Lines.Step.LINE && !mayCome) {
                return false;
            }
        }
        return true;
    }
}
