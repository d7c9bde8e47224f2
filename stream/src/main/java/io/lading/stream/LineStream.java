package io.lading.stream;

import io.lading.Bill;
import io.lading.Lading;
import io.lading.Message;
import io.lading.Option;
import io.lading.Options;
import io.lading.ProgressListener;
import io.lading.WrongCallException;
import io.lading.internal.job.ProgressEvents;
import io.lading.internal.mapping.SqlNames;
import io.lading.internal.source.file.InputResolver;
import io.lading.internal.stream.options.StreamOptions;
import io.lading.internal.stream.source.LineInput;
import io.lading.internal.stream.source.LineStreamRunner;
import io.lading.spi.InputFile;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Applies the events of a file or a pipe, one on each line, as {@code lading stream} does. A file resumes where an
 * earlier run stopped, and with {@link Option#FOLLOW} it is read as it grows and is rotated.
 *
 * <pre>{@code
 * Bill bill = LineStream.ofFile(Lading.to(url), Path.of("orders.jsonl"), Options.NONE.with(Option.FORMAT, "debezium")).run();
 * }</pre>
 *
 * <p>One thread runs it, once; any may stop it.
 */
public final class LineStream {
    /** The formats that {@link Option#FORMAT} can name. It is required. */
    public static final List<EventFormat> FORMATS = List.of(
            EventFormat.DEBEZIUM, EventFormat.DEBEZIUM_FLAT, EventFormat.MAXWELL, EventFormat.CANAL, EventFormat.PLAIN);

    /** The file in a {@link Bill#rejects rejects folder} that has the bad lines as they were written. */
    public static final String REJECTED_LINES_FILE = "events.jsonl";

    private final LineStreamRunner runner;
    private final Options options;

    private LineStream(LineStreamRunner runner, Options options) {
        this.runner = runner;
        this.options = options;
    }

    /** As {@link #of}, for a file or a named pipe. */
    public static LineStream ofFile(Lading lading, Path file, Options options) {
        return of(lading, file.toString(), InputStream.nullInputStream(), options);
    }

    /**
     * Checks the options and that the input is there.
     *
     * @param lading the server, and the listener that hears the stream's progress
     * @param input a path, or {@code -} for {@code standardInput}, which resumes only under an {@link Option#LOAD_ID}
     * @param options see {@link ChangeStream#takes}
     * @throws WrongCallException for options that make no sense
     */
    public static LineStream of(Lading lading, String input, InputStream standardInput, Options options) {
        String word = options.value(Option.FORMAT)
                .orElseThrow(() -> new WrongCallException(Message.of(
                        "Name the events' form with ",
                        Option.FORMAT,
                        ": ",
                        FORMATS.stream().map(EventFormat::word).collect(Collectors.joining(", ")),
                        ".")));
        EventFormat format = StreamOptions.parseFormat(word, FORMATS);
        LineInput lines = LineInput.of(input, standardInput, options.has(Option.FOLLOW));
        Options complete = withTable(options, format, lines);
        StreamOptions checked = StreamOptions.forLines(lading, complete, format);
        ProgressListener listener = new ProgressEvents(lading.unwrap(ProgressListener.class), checked.table());
        return new LineStream(new LineStreamRunner(lines, checked, listener), complete);
    }

    /** Plain records name no table, so it is named after their file. */
    private static Options withTable(Options options, EventFormat format, LineInput input) {
        if (options.value(Option.TABLE).orElse("").contains("${topic}")) {
            throw new WrongCallException("Lines have no topic. Route them by ${source.table} or the like.");
        }
        if (format != EventFormat.PLAIN || options.has(Option.TABLE)) {
            return options;
        }
        List<InputFile> files = input.isFile()
                ? InputResolver.resolve(List.of(input.name()), InputStream.nullInputStream(), () -> Path.of(""))
                : List.of();
        return options.with(Option.TABLE, SqlNames.table(null, files));
    }

    /** The options as they were given, and the table if it is named after the file. */
    public Options options() {
        return options;
    }

    /**
     * Applies the events until the input ends or the stream is stopped. Only a failure to log in is thrown; any later
     * one is the bill's {@link Bill#failure}.
     */
    public Bill run() {
        return runner.run();
    }

    /**
     * Has {@link #run} end soon. A pipe's events cannot be read again, so those that were taken are written first.
     *
     * @return whether the caller should also interrupt the thread that runs it
     */
    public boolean stop() {
        return runner.stop();
    }

    /** After {@link #run}: whether the bill's notes tell of lines or truncates that were not applied. */
    public boolean hasLeftChangesOut() {
        return runner.hasLeftChangesOut();
    }
}
