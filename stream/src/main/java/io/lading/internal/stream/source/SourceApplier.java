package io.lading.internal.stream.source;

import static java.util.Objects.requireNonNull;

import io.lading.LadingException;
import io.lading.RefusedException;
import io.lading.internal.job.WorkerPool;
import io.lading.internal.job.WriteSettings;
import io.lading.internal.ledger.Fingerprint;
import io.lading.internal.stream.event.EventReader;
import io.lading.internal.stream.offset.StreamOffset;
import io.lading.internal.stream.options.StreamOptions;
import io.lading.internal.stream.source.LineReader.Result;
import io.lading.internal.stream.writer.StreamMemory;
import io.lading.internal.stream.writer.StreamWriter;
import io.lading.stream.BadEventException;
import io.lading.stream.LostRowsException;
import io.lading.stream.OutageRetry;
import io.lading.stream.spi.ChangeEvent;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Reads an input's sources in turn, each from where it resumes, and hands their events to the writer. It goes back
 * when the server has lost commits.
 */
final class SourceApplier {
    private static final int LIST_EVENTS = 4096;
    private static final int LIST_BYTES = StreamMemory.listBytes();
    private static final int MAX_NOTICES = 1000;

    private final LineInput input;
    private final StopMessages messages;
    private final RowOptionHashes rowOptions;

    private final boolean skipsBadEvents;
    private final EventReader reader;
    private final StreamWriter writer;
    private final OutageRetry retry;
    private final RejectFileSink rejects;
    private final StreamReport report;
    private final ResumePointFinder resumePoints;

    /** Whether the next source that is claimed starts over, whatever is stored. */
    private boolean again;

    private long blankLines;
    private String lastContentName = "";
    private LineText lastText = LineText.EMPTY;

    /** The writer has dropped events, which must come again from the stored offset. */
    private static final class RewindException extends RuntimeException {
        private static final long serialVersionUID = 1L;

        RewindException() {
            super(null, null, false, false);
        }
    }

    SourceApplier(
            StopMessages messages,
            EventReader reader,
            StreamWriter writer,
            OutageRetry retry,
            RejectFileSink rejects,
            StreamReport report) {
        this.messages = messages;
        this.reader = reader;
        this.writer = writer;
        this.retry = retry;
        this.rejects = rejects;
        this.report = report;
        input = messages.input();
        StreamOptions options = messages.job().options();
        rowOptions = RowOptionHashes.of(options);

        skipsBadEvents = options.maxRejects() > 0;
        again = options.shared().writing().repeat() == WriteSettings.Repeat.ALWAYS;
        resumePoints = new ResumePointFinder(input, messages.job(), writer, retry, report);
    }

    void applyAll() {
        report.started();
        writer.checkLastRows();
        if (input.isFile()) {
            writer.rewindAfterAlter();
        }
        try (SourceQueue sources = new SourceQueue(input)) {
            Path followed = input.follows() ? input.path() : null;
            if (followed != null && !again) {
                sources.startWith(new MissedRotations(input, rowOptions, reader, report)
                        .find(followed, retry.get(writer::storedOffsets)));
            }
            for (SourceState state = sources.current(); state != null; state = sources.current()) {
                try (LineReader lines = state.source.open(retry::isStopping)) {
                    if (read(sources, state, lines)) {
                        sources.finishCurrent(writer.lastCommit(), writer::release);
                    }
                    if (lines.endedInsideLine()) {
                        report.note(
                                input.name() + " was cut off within a line, and that part of an event is not applied.");
                    }
                } catch (RewindException e) {
                    rewind(sources, state);
                }
            }
        }
    }

    /** Returns false if the source has to be opened again. */
    private boolean read(SourceQueue sources, SourceState state, LineReader lines) {
        List<ChangeEvent> notices = new ArrayList<>();
        Result first = readLeadingNotices(lines, notices);
        String contentName = InputIdentity.contentName(lines);
        if (state.hasOtherContent(contentName)) {
            throw new RefusedException(input.name() + " has been replaced, and not all events of the old file are in."
                    + " Stream that file again first.");
        }
        if (lines.count() == 0) {
            return true;
        }
        state.identify(contentName);
        InputIdentity identity = new InputIdentity(contentName, rowOptions, state.source.file());
        long rollingHash = lines.rollingHash();
        StreamOffset start = resumePoints.seek(state, identity, claim(state, identity, lines), lines);
        if (start == null) {
            return false;
        }
        if (input.follows()) {
            // This claim does not tell whether the server has just lost commits of the files before.
            retry.run(writer::confirm);
        }
        if (sources.isBehind(writer.lastCommit())) {
            throw new RewindException();
        }
        String partition = start.partition();
        requireCurrent(partition);
        List<ChangeEvent> events = new ArrayList<>();
        for (ChangeEvent notice : notices) {
            long line = notice.position().line();
            events.add(notice.at(
                    new LinePosition(partition, input.name(), line, events.size() + 1L, rollingHash, "", null)));
        }
        boolean resumes = start.offset() >= lines.count();
        rejects.resume(partition, resumes ? lines.number() : 0);
        if (resumes) {
            report.addTables(start.filled());
        }
        // The stream's other files tell which source each table follows, as long as their rows are there.
        retry.get(writer::storedOffsets).stream()
                .filter(known -> known.partition().equals(partition)
                        ? resumes
                        : !known.filled().isEmpty())
                .forEach(known -> reader.restoreRouting(LinePosition.routingStateIn(known.mark())));
        if (resumes) {
            report.resumedAfter(lines.number());
        }
        try {
            apply(partition, lines, resumes ? Result.NOTHING_YET : first, events);
        } catch (BadEventException | LostRowsException e) {
            forgetPipe(partition);
            throw e;
        }
        forgetPipe(partition);
        if (state.source instanceof FollowedFile) {
            report.note(input.name() + " was replaced or emptied, so the stream continued with its new content.");
        }
        return true;
    }

    private StreamOffset claim(SourceState state, InputIdentity identity, LineReader lines) {
        if (state.partition() == null && !messages.isResumable()) {
            state.assign("pipe " + Fingerprint.fresh());
        }
        String partition = state.partition();
        if (partition != null) {
            return retry.get(() -> writer.claim(partition));
        }
        // A file that only takes the place of one with the same start is more likely that file, saved anew.
        boolean isNew = switch (state.source.arrival()) {
            case NAMED -> false;
            case REPLACED -> !identity.contentName().equals(lastContentName);
            case ROTATED -> true;
        };
        boolean startsOver = again;
        again = false;
        lastContentName = identity.contentName();
        if (isNew) {
            return resumePoints.claimNew(state, identity);
        }
        return resumePoints.claimFirst(state, identity, lines, startsOver);
    }

    /** Goes back to the first event that the server does not have. */
    private void rewind(SourceQueue sources, SourceState current) {
        retry.run(writer::confirm);
        if (!input.isFile()) {
            throw lostFromPipe(requireNonNull(current.partition()));
        }
        Set<String> rewound = writer.rewound();
        rewound.forEach(writer::release);
        List<SourceState> lastFirst = sources.rewindTo(writer.lastCommit(), rewound);
        // The rejects folder only drops its last entries. Those of the first source are dropped from its offset on.
        for (SourceState state : lastFirst.subList(0, lastFirst.size() - 1)) {
            String partition = state.partition();
            if (partition != null) {
                writer.release(partition);
                rejects.resume(partition, 0);
            }
        }
    }

    private RefusedException lostFromPipe(String partition) {
        StreamOffset stored = retry.get(() -> writer.claim(partition));
        long committed = Math.max(0, stored.offset());
        // The last event's line is at most this, so no reject that counts is dropped.
        rejects.resume(partition, committed + blankLines);
        forgetPipe(partition);
        return messages.lostFromPipe(committed);
    }

    /** Reads up to the first change, which identifies an input. Many inputs start with the same tombstone or marker. */
    private Result readLeadingNotices(LineReader lines, List<ChangeEvent> notices) {
        while (true) {
            requireRunning();
            Result result = lines.next();
            if (result == Result.LINE && isLeadingNotice(lines, reader)) {
                notices.add(event("", lines));
            } else if (result != Result.NOTHING_YET) {
                return result;
            } else if (!writer.rewound().isEmpty()) {
                throw new RewindException();
            }
        }
    }

    static boolean isLeadingNotice(LineReader lines, EventReader reader) {
        return lines.count() <= MAX_NOTICES && lines.key() == null && reader.isNotice(lines.value());
    }

    private void forgetPipe(String partition) {
        if (!messages.isResumable()) {
            retry.run(() -> writer.forget(partition));
        }
    }

    private void apply(String partition, LineReader lines, Result first, List<ChangeEvent> events) {
        long bytes = 0;
        for (Result result = first; result != Result.END; result = next(partition, lines, events)) {
            if (result == Result.LINE && isUnfinishedLine(lines)) {
                report.noteLinesLeftOut("Line " + lines.number() + " of " + input.name()
                        + " is unfinished, so it is left for a later run.");
            } else if (result == Result.LINE) {
                ChangeEvent event = event(partition, lines);
                events.add(event);
                report.eventRead(event);
                bytes += lines.whole().remaining();
            }
            if (result != Result.LINE || events.size() == LIST_EVENTS || bytes >= LIST_BYTES) {
                boolean backlog = result == Result.LINE;
                retry.run(() -> writer.add(events, backlog));
                events.clear();
                bytes = 0;
                requireRunning();
                requireCurrent(partition);
                reportProgress(lines);
            }
        }
        if (retry.isStopping()) {
            report.say("Writing the events that were read.");
        }
        reportProgress(lines);
        finish(partition, events);
    }

    /** If such a line were rejected, the offset would pass it, and the file would no longer match once the line is whole. */
    private boolean isUnfinishedLine(LineReader lines) {
        return skipsBadEvents && input.isFile() && !input.follows() && lines.isUnfinished();
    }

    /** If reading fails, what was read before still goes in. */
    private Result next(String partition, LineReader lines, List<ChangeEvent> events) {
        try {
            return lines.next();
        } catch (LadingException e) {
            if (!Thread.currentThread().isInterrupted()) {
                finish(partition, events);
            }
            throw e;
        }
    }

    private void finish(String partition, List<ChangeEvent> events) {
        retry.run(() -> writer.add(events, false));
        retry.run(writer::confirmWithForeignKeys);
        requireCurrent(partition);
    }

    private ChangeEvent event(String partition, LineReader lines) {
        lastText = skipsBadEvents ? lastText.next(lines.whole()) : lastText;
        LinePosition position = new LinePosition(
                partition,
                input.name(),
                lines.number(),
                lines.count(),
                lines.rollingHash(),
                reader.routingState(),
                skipsBadEvents ? lastText : null);
        ChangeEvent event = reader.readJson(position, "", lines.key(), lines.value());
        return reader.routingState().length() == position.routingState().length()
                ? event
                : event.at(position.withRoutingState(reader.routingState()));
    }

    private void requireRunning() {
        if (retry.isStopping() && input.isFile()) {
            throw WorkerPool.stopped(new InterruptedException());
        }
    }

    private void requireCurrent(String partition) {
        if (writer.fenced().contains(partition)) {
            throw new RefusedException(
                    "Another run of this stream has taken " + input.name()
                            + " over, and applies the rest of its events. This one has stopped, so that none is applied twice.");
        }
        if (!writer.rewound().isEmpty()) {
            throw new RewindException();
        }
    }

    private void reportProgress(LineReader lines) {
        blankLines = lines.number() - lines.count();
        report.advance(lines.position(), writer.counts());
    }
}
