package io.lading.internal.tail;

import io.lading.Bill;
import io.lading.Counts;
import io.lading.LadingException;
import io.lading.Mode;
import io.lading.ProgressListener;
import io.lading.RefusedException;
import io.lading.Reject;
import io.lading.StoppedException;
import io.lading.internal.change.Event;
import io.lading.internal.change.EventReader;
import io.lading.internal.change.EventSettings;
import io.lading.internal.job.Job;
import io.lading.internal.job.Workers;
import io.lading.internal.job.WriteSettings;
import io.lading.internal.ledger.Fingerprint;
import io.lading.internal.server.ServerException;
import io.lading.internal.stream.BadEventException;
import io.lading.internal.stream.Patience;
import io.lading.internal.stream.Position;
import io.lading.internal.stream.StreamJob;
import io.lading.internal.stream.StreamWriter;
import io.lading.internal.tail.Lines.Step;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Applies the events of a file or a pipe, and ends with a bill. One thread runs it; any may stop it. */
public final class LineStream {
    /** Ends the note on a last line that was left out. */
    public static final String UNFINISHED = " is unfinished, so it is left for a later run.";

    private static final int LIST_EVENTS = 4096;
    private static final int LIST_BYTES = 16 << 20;
    private static final int MOST_NOTICES = 1000;
    private static final int MOST_TABLES_NAMED = 10;
    private static final long BETWEEN_REPORTS_NANOS = TimeUnit.SECONDS.toNanos(30);

    private final LineInput input;
    private final StreamJob job;
    private final Job shared;
    private final ProgressListener listener;
    private final Headway headway;
    private final Patience patience;
    private final Rejected rejected;
    private final EventReader reader;
    private final Set<String> notes = new LinkedHashSet<>();
    private final Set<String> tables = new LinkedHashSet<>();
    private final long startNanos = System.nanoTime();
    private long reportNanos = startNanos;
    private long reportedRows;
    private long eventsRead;
    private boolean resumed;
    private boolean hasLedger;
    private LineText lastText = LineText.EMPTY;

    /** @param shared gives the rejects folder, the label, the load id and {@code --again} */
    public LineStream(LineInput input, EventSettings reading, StreamJob job, Job shared, ProgressListener listener) {
        this.input = input;
        this.job = job;
        this.shared = shared;
        this.listener = listener;
        headway = new Headway(listener);
        patience = new Patience(outage -> listener.say("Reading waits: " + outage.getMessage()));
        rejected = new Rejected(job, shared.writing().rejectsFolder(), input);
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
        StreamWriter writer = StreamWriter.open(job, rejected, headway);
        hasLedger = writer.isExactlyOnce();
        LadingException failure = null;
        Reject bad = null;
        try (writer) {
            readAll(writer);
        } catch (BadEventException e) {
            bad = e.reject();
            failure = new RefusedException(stoppedAt(bad));
        } catch (ServerException e) {
            failure = e.explained();
        } catch (LadingException e) {
            failure = e;
        }
        if (patience.isStopping() && failure != null && failure.kind() == LadingException.Kind.INTERRUPTED) {
            Thread.interrupted();
            failure = input.follows() ? null : stopped(failure);
        }
        if (patience.isStopping() && failure == null) {
            notes.add("Stopped by a signal." + (input.follows() ? " " + nextRun() : ""));
        }
        return bill(writer, failure, bad);
    }

    private String stoppedAt(Reject bad) {
        return "The stream stopped at a bad event, on line " + bad.line() + " of " + bad.source()
                + ". The events before it are in. "
                + (!hasLedger && isRemembered()
                        ? "Without a ledger each run starts at the first line, and an event that is applied again can clash with later ones. Stream only the lines that are not in yet"
                        : isRemembered()
                                ? "Mend it and run the same command, which carries on there"
                                : "Send the events again from there on")
                + ", or let bad events pass with " + (job.maxRejects() > 0 ? "a greater " : "") + "--max-rejects.";
    }

    private String nextRun() {
        return hasLedger
                ? "The same command carries on."
                : "Without a ledger, the same command starts at the first line.";
    }

    private LadingException stopped(LadingException cause) {
        return new StoppedException(
                isRemembered()
                        ? "Stopped by a signal. " + nextRun()
                        : "Stopped by a signal while the server was out of reach, so the last events that were read are not in.",
                cause);
    }

    /** A pipe seldom brings the same events twice, and where it does, they are meant to be applied twice. */
    private boolean isRemembered() {
        return input.isFile() || shared.writing().loadId() != null;
    }

    private void readAll(StreamWriter writer) {
        if (input.size() > 0) {
            listener.step("Streaming", input.size());
        } else if (input.follows() || !input.isFile()) {
            listener.say("Reading events from " + input.name() + ". Ctrl-C ends the stream.");
        }
        Resumption resumption = new Resumption(input, writer, patience, this::note, job.mode() == Mode.APPEND);
        boolean again = shared.writing().repeat() == WriteSettings.Repeat.ALWAYS;
        for (boolean more = true; more; again = false) {
            try (Lines lines = input.open(input.follows(), patience::isStopping)) {
                more = !read(writer, resumption, lines, again) || input.follows();
                if (lines.lostItsEnd()) {
                    note(input.name() + " was cut off within a line, and that part of an event is not applied.");
                }
            }
        }
    }

    /** Returns false if the input has to be read again from its start. */
    private boolean read(StreamWriter writer, Resumption resumption, Lines lines, boolean again) {
        List<Long> notices = new ArrayList<>();
        Step first = passNotices(lines, notices);
        if (lines.count() == 0) {
            return true;
        }
        String partition = isRemembered() ? "lines " + LineOrigin.spell(lines.chain()) : "pipe " + Fingerprint.fresh();
        List<Event> events = new ArrayList<>();
        for (long line : notices) {
            events.add(Event.skipped(
                    new LineOrigin(partition, input.name(), line, events.size() + 1L, lines.chain(), "", null)));
        }
        Resumption.Start start = resumption.claim(partition, lines, again);
        if (start == null) {
            return false;
        }
        Position position = start.position();
        boolean passed = position != null && position.offset() >= lines.count();
        rejected.resume(partition, passed ? lines.number() : 0);
        if (position != null && passed) {
            resumed = true;
            tables.addAll(writer.tables(partition));
            reader.recall(LineOrigin.memoryIn(position.mark()));
            note("Earlier runs applied " + input.name() + " up to line " + lines.number() + "; --again starts over.");
        }
        try {
            apply(writer, partition, lines, passed ? Step.NOTHING_YET : first, events);
        } catch (BadEventException e) {
            forgetPipe(writer, partition);
            throw e;
        }
        forgetPipe(writer, partition);
        writer.release(List.of(partition));
        if (input.follows()) {
            note(input.name() + " was replaced or emptied, so the stream went on with its new content.");
        }
        return true;
    }

    /** Reads up to the first change, by which an input is known: many start with the same tombstone or marker. */
    private Step passNotices(Lines lines, List<Long> numbers) {
        while (true) {
            requireRunning();
            Step step = lines.next();
            if (step == Step.LINE
                    && numbers.size() < MOST_NOTICES
                    && lines.key() == null
                    && reader.isNotice(lines.value())) {
                // Reading it has the reader say what is skipped.
                event("", lines);
                numbers.add(lines.number());
            } else if (step != Step.NOTHING_YET) {
                return step;
            }
        }
    }

    private void forgetPipe(StreamWriter writer, String partition) {
        if (!isRemembered()) {
            patience.run(() -> writer.forget(partition));
        }
    }

    private void apply(StreamWriter writer, String partition, Lines lines, Step first, List<Event> events) {
        long bytes = 0;
        for (Step step = first; step != Step.END; step = next(writer, lines, events)) {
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
                requireUnfenced(writer);
                report(writer, lines);
            }
        }
        if (patience.isStopping()) {
            listener.say("Writing the events that were read.");
        }
        report(writer, lines);
        finish(writer, events);
    }

    /** Were it rejected, the position would pass it, and the file would no longer match once the line is whole. */
    private boolean awaitsItsRest(Lines lines) {
        return job.maxRejects() > 0 && input.isFile() && !input.follows() && lines.isUnfinished();
    }

    /** If reading fails, what was read before still goes in. */
    private Step next(StreamWriter writer, Lines lines, List<Event> events) {
        try {
            return lines.next();
        } catch (LadingException e) {
            if (!Thread.currentThread().isInterrupted()) {
                finish(writer, events);
            }
            throw e;
        }
    }

    private void finish(StreamWriter writer, List<Event> events) {
        patience.run(() -> writer.add(events, false));
        patience.run(writer::flush);
        requireUnfenced(writer);
    }

    private Event event(String partition, Lines lines) {
        lastText = job.maxRejects() > 0 ? lastText.next(lines.whole()) : lastText;
        LineOrigin origin = new LineOrigin(
                partition,
                input.name(),
                lines.number(),
                lines.count(),
                lines.chain(),
                reader.memory(),
                job.maxRejects() > 0 ? lastText : null);
        Event event = reader.readJson(origin, "", lines.key(), lines.value());
        if (tables.size() <= MOST_TABLES_NAMED && !event.changes().isEmpty()) {
            tables.add(event.table());
        }
        return reader.memory().length() == origin.memory().length()
                ? event
                : new Event(
                        origin.remembering(reader.memory()),
                        event.table(),
                        event.keyFields(),
                        event.changes(),
                        event.fault());
    }

    private void requireRunning() {
        if (patience.isStopping() && input.isFile()) {
            throw Workers.stopped(new InterruptedException());
        }
    }

    private void requireUnfenced(StreamWriter writer) {
        if (!writer.fenced().isEmpty()) {
            throw new RefusedException(
                    "Another run of this stream has taken " + input.name()
                            + " over, and applies the rest of its events. This one has stopped, so that none is applied twice.");
        }
    }

    private void report(StreamWriter writer, Lines lines) {
        long rows = writer.counts().read();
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
        return new Bill(
                failure != null ? Bill.Status.FAILED : idle ? Bill.Status.ALREADY_LOADED : Bill.Status.DONE,
                job.target().name(),
                tables.isEmpty()
                        ? Objects.toString(shared.table(), "")
                        : named + (tables.size() > MOST_TABLES_NAMED ? " and more" : ""),
                shared.label(),
                counts,
                writer.removed(),
                Duration.ofNanos(System.nanoTime() - startNanos),
                (job.mode() == Mode.APPEND ? "insert" : "upsert")
                        + (writer.isExactlyOnce() ? ", exactly once" : ", at least once"),
                List.copyOf(notes),
                Stream.concat(writer.firstRejects().stream(), Stream.ofNullable(bad))
                        .toList(),
                counts.rejected() == 0 ? null : new Bill.RejectsFolder(rejected.path(), Map.of()),
                null,
                failure,
                null);
    }
}
