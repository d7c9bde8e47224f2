package io.lading.internal.stream.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.lading.Bill;
import io.lading.Counts;
import io.lading.LadingException;
import io.lading.Message;
import io.lading.Mode;
import io.lading.ProgressListener;
import io.lading.RefusedException;
import io.lading.Reject;
import io.lading.StoppedException;
import io.lading.internal.job.Job;
import io.lading.internal.job.WorkerPool;
import io.lading.internal.job.WriteSettings;
import io.lading.internal.ledger.Fingerprint;
import io.lading.internal.server.ServerException;
import io.lading.internal.stream.event.EventReader;
import io.lading.internal.stream.event.EventSettings;
import io.lading.internal.stream.offset.StreamOffset;
import io.lading.internal.stream.source.Lines.Step;
import io.lading.internal.stream.writer.OutageRetry;
import io.lading.internal.stream.writer.StreamJob;
import io.lading.internal.stream.writer.StreamMemory;
import io.lading.internal.stream.writer.StreamWriter;
import io.lading.stream.BadEventException;
import io.lading.stream.EventFormat;
import io.lading.stream.LostRowsException;
import io.lading.stream.spi.ChangeEvent;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Applies the events of a file or a pipe, and ends with a bill. One thread runs it; any may stop it. */
public final class LineStream {
    /** Ends the note on a last line that was left out. */
    public static final String UNFINISHED = " is unfinished, so it is left for a later run.";

    /** Ends the note on lines that are skipped although they may be new. */
    public static final String NOT_APPLIED = " are not applied.";

    /** Debezium's {@code ts_ms}, also as a flattened record has it, and Maxwell's and Canal's {@code ts}. */
    private static final Pattern TIMESTAMP_MEMBER =
            Pattern.compile("\"(ts|ts_ms|__ts_ms|__source_ts_ms)\"\\s*:\\s*[1-9]");

    private static final int LIST_EVENTS = 4096;
    private static final int LIST_BYTES = StreamMemory.listBytes();
    private static final int MOST_NOTICES = 1000;
    private static final int MOST_TABLES_NAMED = 10;
    private static final long BETWEEN_REPORTS_NANOS = TimeUnit.SECONDS.toNanos(30);

    private final LineInput input;
    private final StreamJob job;
    private final Job shared;
    private final RowOptions rowOptions;
    private final EventFormat format;
    private final ProgressListener listener;
    private final StreamProgress headway;
    private final OutageRetry patience;
    private final RejectFileSink rejected;
    private final EventReader reader;
    private final Set<String> notes = new LinkedHashSet<>();
    private final Set<String> tables = new LinkedHashSet<>();
    private final long startNanos = System.nanoTime();
    private long reportNanos = startNanos;
    private long reportedRows;
    private long eventsRead;
    private long blankLines;
    private boolean again;
    private String lastContentName = "";
    private boolean resumed;
    private boolean hasLedger;
    private LineText lastText = LineText.EMPTY;

    /** The writer has dropped events, which must come again from the stored position. */
    private static final class Rewound extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Rewound() {
            super(null, null, false, false);
        }
    }

    /** @param shared gives the rejects folder, the label, the load id and {@code --again} */
    public LineStream(
            LineInput input,
            EventSettings reading,
            StreamJob job,
            Job shared,
            RowOptions rowOptions,
            ProgressListener listener) {
        this.input = input;
        this.job = job;
        this.shared = shared;
        this.rowOptions = rowOptions;
        format = reading.format();
        again = shared.writing().repeat() == WriteSettings.Repeat.ALWAYS;
        this.listener = listener;
        headway = new StreamProgress(listener);
        patience = new OutageRetry(outage -> listener.say("Reading waits: " + outage.getMessage()));
        rejected = new RejectFileSink(job, shared.writing().rejectsFolder(), input);
        reader = new EventReader(reading, this::note);
    }

    /**
     * Has {@link #run} end soon. A pipe's events cannot be read again, so those that were taken are written first.
     *
     * @return whether the running thread should also be interrupted
     */
    public boolean stop() {
        patience.stop();
        return input.isFile();
    }

    public Bill run() {
        StreamWriter writer = openWriter();
        hasLedger = writer.isExactlyOnce();
        LadingException failure = null;
        Reject bad = null;
        try (writer) {
            readAll(writer);
        } catch (BadEventException e) {
            bad = e.reject();
            failure = new RefusedException(messages().stoppedAt(bad));
        } catch (LostRowsException e) {
            failure = messages().lostRows(e);
        } catch (ServerException e) {
            failure = e.explained();
        } catch (LadingException e) {
            failure = e;
        }
        if (patience.isStopping() && failure != null && failure.kind() == LadingException.Kind.INTERRUPTED) {
            Thread.interrupted();
            LadingException loss = confirmAfterSignal(writer);
            failure = loss != null || input.follows() ? loss : messages().stopped(failure);
        }
        if (patience.isStopping() && failure == null) {
            notes.add(
                    "Stopped by a signal." + (input.follows() ? " " + messages().nextRun() : ""));
        }
        return bill(writer, failure, bad);
    }

    /** A server that has let the stream in is waited for. One that never has may be a wrong address. */
    private StreamWriter openWriter() {
        try {
            return StreamWriter.open(job, rejected, headway);
        } catch (StoppedException e) {
            if (e.getCause() instanceof ServerException cause && cause.isConnectionLost()) {
                return patience.get(() -> StreamWriter.open(job, rejected, headway));
            }
            throw e;
        }
    }

    /** It also corrects the counts if the server has just lost commits, which the next run then makes again. */
    private @Nullable LadingException confirmAfterSignal(StreamWriter writer) {
        try {
            writer.confirmAfterClose();
        } catch (LostRowsException e) {
            return messages().lostRows(e);
        } catch (ServerException | LadingException e) {
            notes.add("The server was out of reach at the end, so it may have lost the last of these events.");
        }
        return null;
    }

    private StopMessages messages() {
        return new StopMessages(input, job, isRemembered(), hasLedger);
    }

    /** A pipe seldom brings the same events twice, and where it does, they are meant to be applied twice. */
    private boolean isRemembered() {
        return input.isFile() || shared.writing().loadId() != null;
    }

    private void readAll(StreamWriter writer) {
        if (input.size() > 0) {
            listener.step(io.lading.Step.STREAMING, input.size());
        } else if (input.follows() || !input.isFile()) {
            listener.say("Reading events from " + input.name() + ". Ctrl-C ends the stream.");
        }
        writer.checkLastRows();
        if (input.isFile()) {
            writer.rewindAfterAlter();
        }
        ResumePointFinder resumption = new ResumePointFinder(input, job, writer, patience, this::note);
        try (SourceQueue sources = new SourceQueue(input)) {
            Path followed = input.follows() ? input.path() : null;
            if (followed != null && !again) {
                sources.startWith(new MissedRotations(input, rowOptions, reader, this::note)
                        .find(followed, patience.get(writer::bookmarks)));
            }
            for (SourceRun run = sources.current(); run != null; run = sources.current()) {
                try (Lines lines = run.source.open(patience::isStopping)) {
                    if (read(writer, resumption, sources, run, lines)) {
                        sources.finishCurrent(writer.lastCommit(), old -> writer.release(List.of(old)));
                    }
                    if (lines.lostItsEnd()) {
                        note(input.name() + " was cut off within a line, and that part of an event is not applied.");
                    }
                } catch (Rewound e) {
                    rewind(writer, sources, run);
                }
            }
        }
    }

    /** Returns false if the source has to be opened again. */
    private boolean read(
            StreamWriter writer, ResumePointFinder resumption, SourceQueue sources, SourceRun run, Lines lines) {
        List<ChangeEvent> notices = new ArrayList<>();
        Step first = passNotices(writer, lines, notices);
        String contentName = InputIdentity.contentName(lines);
        if (run.contentName != null && !run.contentName.equals(contentName)) {
            throw new RefusedException(input.name() + " has been replaced, and not all events of the old file are in."
                    + " Stream that file again first.");
        }
        if (lines.count() == 0) {
            return true;
        }
        run.contentName = contentName;
        InputIdentity identity = new InputIdentity(contentName, rowOptions, run.source.file());
        long chain = lines.chain();
        StreamOffset start = resumption.seek(run, identity, claim(resumption, run, identity, lines), lines);
        if (start == null) {
            return false;
        }
        if (input.follows()) {
            // This claim does not tell whether the server has just lost commits of the files before.
            patience.run(writer::confirm);
        }
        if (sources.isBehind(writer.lastCommit())) {
            throw new Rewound();
        }
        String partition = start.partition();
        requireCurrent(writer, partition);
        List<ChangeEvent> events = new ArrayList<>();
        for (ChangeEvent notice : notices) {
            long line = notice.origin().line();
            events.add(notice.at(new LineOrigin(partition, input.name(), line, events.size() + 1L, chain, "", null)));
        }
        boolean passed = start.offset() >= lines.count();
        rejected.resume(partition, passed ? lines.number() : 0);
        if (passed) {
            tables.addAll(start.filled());
        }
        // The stream's other files tell which source each table follows, as long as their rows are there.
        patience.get(writer::bookmarks).stream()
                .filter(known -> known.partition().equals(partition)
                        ? passed
                        : !known.filled().isEmpty())
                .forEach(known -> reader.restoreRouting(LineOrigin.memoryIn(known.mark())));
        if (passed && eventsRead == 0) {
            resumed = true;
            note("Earlier runs applied " + input.name() + " up to line " + lines.number() + "; --again starts over.");
        }
        try {
            apply(writer, partition, lines, passed ? Step.NOTHING_YET : first, events);
        } catch (BadEventException | LostRowsException e) {
            forgetPipe(writer, partition);
            throw e;
        }
        forgetPipe(writer, partition);
        if (run.source instanceof FollowedFile) {
            note(input.name() + " was replaced or emptied, so the stream went on with its new content.");
        }
        return true;
    }

    private StreamOffset claim(ResumePointFinder resumption, SourceRun run, InputIdentity identity, Lines lines) {
        if (run.partition == null && !isRemembered()) {
            run.partition = "pipe " + Fingerprint.fresh();
        }
        String partition = run.partition;
        if (partition != null) {
            return resumption.claimAgain(partition);
        }
        // A file that only takes the place of one with the same start is more likely that file, saved anew.
        boolean isNew = switch (run.source.arrival()) {
            case NAMED -> false;
            case REPLACED -> !identity.contentName().equals(lastContentName);
            case ROTATED -> true;
        };
        boolean startsOver = again;
        again = false;
        lastContentName = identity.contentName();
        if (isNew) {
            return resumption.claimNew(run, identity);
        }
        boolean stamped = format != EventFormat.PLAIN
                && TIMESTAMP_MEMBER.matcher(UTF_8.decode(lines.whole())).find();
        return resumption.claimFirst(run, identity, startsOver, stamped);
    }

    /** Goes back to the first event that the server does not have. */
    private void rewind(StreamWriter writer, SourceQueue sources, SourceRun current) {
        patience.run(writer::confirm);
        if (!input.isFile()) {
            throw lostFromPipe(writer, requireNonNull(current.partition));
        }
        Set<String> rewound = writer.rewound();
        writer.release(rewound);
        List<SourceRun> lastFirst = sources.rewindTo(writer.lastCommit(), rewound);
        // The rejects folder only drops its last entries. Those of the first source are dropped from its position on.
        for (SourceRun run : lastFirst.subList(0, lastFirst.size() - 1)) {
            String partition = run.partition;
            if (partition != null) {
                writer.release(List.of(partition));
                rejected.resume(partition, 0);
            }
        }
    }

    private RefusedException lostFromPipe(StreamWriter writer, String partition) {
        long kept = Math.max(
                0, patience.get(() -> writer.claim(partition, same -> same)).offset());
        // The last event's line is at most this, so no reject that counts is dropped.
        rejected.resume(partition, kept + blankLines);
        forgetPipe(writer, partition);
        return messages().lostFromPipe(kept);
    }

    /** Reads up to the first change, by which an input is known: many start with the same tombstone or marker. */
    private Step passNotices(StreamWriter writer, Lines lines, List<ChangeEvent> notices) {
        while (true) {
            requireRunning();
            Step step = lines.next();
            if (step == Step.LINE && isLeadingNotice(lines, reader)) {
                notices.add(event("", lines));
            } else if (step != Step.NOTHING_YET) {
                return step;
            } else if (!writer.rewound().isEmpty()) {
                throw new Rewound();
            }
        }
    }

    static boolean isLeadingNotice(Lines lines, EventReader reader) {
        return lines.count() <= MOST_NOTICES && lines.key() == null && reader.isNotice(lines.value());
    }

    private void forgetPipe(StreamWriter writer, String partition) {
        if (!isRemembered()) {
            patience.run(() -> writer.forget(partition));
        }
    }

    private void apply(StreamWriter writer, String partition, Lines lines, Step first, List<ChangeEvent> events) {
        long bytes = 0;
        for (Step step = first; step != Step.END; step = next(writer, partition, lines, events)) {
            if (step == Step.LINE && awaitsItsRest(lines)) {
                note("Line " + lines.number() + " of " + input.name() + UNFINISHED);
            } else if (step == Step.LINE) {
                events.add(event(partition, lines));
                eventsRead++;
                bytes += lines.whole().remaining();
            }
            if (step != Step.LINE || events.size() == LIST_EVENTS || bytes >= LIST_BYTES) {
                boolean backlog = step == Step.LINE;
                patience.run(() -> writer.add(events, backlog));
                events.clear();
                bytes = 0;
                requireRunning();
                requireCurrent(writer, partition);
                report(writer, lines);
            }
        }
        if (patience.isStopping()) {
            listener.say("Writing the events that were read.");
        }
        report(writer, lines);
        finish(writer, partition, events);
    }

    /** Were it rejected, the position would pass it, and the file would no longer match once the line is whole. */
    private boolean awaitsItsRest(Lines lines) {
        return job.maxRejects() > 0 && input.isFile() && !input.follows() && lines.isUnfinished();
    }

    /** If reading fails, what was read before still goes in. */
    private Step next(StreamWriter writer, String partition, Lines lines, List<ChangeEvent> events) {
        try {
            return lines.next();
        } catch (LadingException e) {
            if (!Thread.currentThread().isInterrupted()) {
                finish(writer, partition, events);
            }
            throw e;
        }
    }

    private void finish(StreamWriter writer, String partition, List<ChangeEvent> events) {
        patience.run(() -> writer.add(events, false));
        patience.run(writer::confirm);
        requireCurrent(writer, partition);
    }

    private ChangeEvent event(String partition, Lines lines) {
        lastText = job.maxRejects() > 0 ? lastText.next(lines.whole()) : lastText;
        LineOrigin origin = new LineOrigin(
                partition,
                input.name(),
                lines.number(),
                lines.count(),
                lines.chain(),
                reader.routingState(),
                job.maxRejects() > 0 ? lastText : null);
        ChangeEvent event = reader.readJson(origin, "", lines.key(), lines.value());
        if (tables.size() <= MOST_TABLES_NAMED && !event.changes().isEmpty()) {
            tables.add(event.table());
        }
        return reader.routingState().length() == origin.memory().length()
                ? event
                : event.at(origin.remembering(reader.routingState()));
    }

    private void requireRunning() {
        if (patience.isStopping() && input.isFile()) {
            throw WorkerPool.stopped(new InterruptedException());
        }
    }

    private void requireCurrent(StreamWriter writer, String partition) {
        if (writer.fenced().contains(partition)) {
            throw new RefusedException(
                    "Another run of this stream has taken " + input.name()
                            + " over, and applies the rest of its events. This one has stopped, so that none is applied twice.");
        }
        if (!writer.rewound().isEmpty()) {
            throw new Rewound();
        }
    }

    private void report(StreamWriter writer, Lines lines) {
        long rows = writer.counts().read();
        blankLines = lines.number() - lines.count();
        headway.read(lines.position(), eventsRead);
        if (rows != reportedRows && System.nanoTime() - reportNanos > BETWEEN_REPORTS_NANOS && input.size() == 0) {
            listener.say(String.format(
                    Locale.ROOT,
                    "%,d changes so far, %,d of them rejected.",
                    rows,
                    writer.counts().rejected()));
            reportedRows = rows;
            reportNanos = System.nanoTime();
        }
    }

    private void note(String sentence) {
        if (notes.add(sentence)) {
            listener.say(sentence);
        }
    }

    private Bill bill(StreamWriter writer, @Nullable LadingException failure, @Nullable Reject bad) {
        Counts counts = writer.counts();
        notes.addAll(writer.notes());
        boolean idle = resumed && counts.read() == 0 && !input.follows();
        String named = tables.stream().limit(MOST_TABLES_NAMED).collect(Collectors.joining(", "));
        return Bill.builder(
                        job.target().name(),
                        tables.isEmpty()
                                ? Objects.toString(shared.table(), "")
                                : named + (tables.size() > MOST_TABLES_NAMED ? " and more" : ""))
                .status(idle ? Bill.Status.ALREADY_LOADED : Bill.Status.DONE)
                .label(shared.label())
                .counts(counts)
                .removed(writer.removed())
                .elapsed(Duration.ofNanos(System.nanoTime() - startNanos))
                .strategy((job.mode() == Mode.APPEND ? "insert" : "upsert")
                        + (writer.isExactlyOnce() ? ", exactly once" : ", at least once"))
                .notes(notes.stream().map(Message::of).toList())
                .firstRejects(Stream.concat(writer.firstRejects().stream(), Stream.ofNullable(bad))
                        .toList())
                .rejects(counts.rejected() == 0 ? null : new Bill.RejectsFolder(rejected.path(), Map.of()))
                .failure(failure)
                .build();
    }
}
