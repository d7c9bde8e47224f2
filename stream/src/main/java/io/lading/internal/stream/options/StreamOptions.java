package io.lading.internal.stream.options;

import io.lading.Lading;
import io.lading.LoadJob;
import io.lading.Message;
import io.lading.Mode;
import io.lading.Option;
import io.lading.Options;
import io.lading.WrongCallException;
import io.lading.internal.job.Job;
import io.lading.internal.job.ValueSettings;
import io.lading.internal.options.JobFactory;
import io.lading.internal.options.OptionValues;
import io.lading.internal.stream.event.EventSettings;
import io.lading.internal.stream.event.EventSettings.Deletes;
import io.lading.internal.stream.writer.StreamJob;
import io.lading.internal.stream.writer.StreamRisk;
import io.lading.stream.EventFormat;
import io.lading.support.Spelling;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A stream's options, checked: how its messages are read, and how they are written.
 *
 * @param all as they were given
 * @param shared those that mean what they do for a load, read as a load reads them
 */
public record StreamOptions(Options all, Job shared, EventSettings reading, Set<StreamRisk> allowed) {
    private static final String UPSERT = "upsert";
    private static final String INSERT = "insert";

    private static final Set<Option> SHARED_WITH_LOADS = EnumSet.of(
            Option.TABLE,
            Option.MODE,
            Option.KEY,
            Option.MAX_REJECTS,
            Option.REJECTS,
            Option.ALLOW,
            Option.NO_CREATE,
            Option.EVOLVE,
            Option.AGAIN,
            Option.LOAD_ID,
            Option.LABEL,
            Option.FORMAT,
            Option.CHUNK_SIZE,
            Option.CHUNK_ROWS,
            Option.THREADS,
            Option.MEMORY,
            Option.MAX_RATE,
            Option.REPLICA,
            Option.MAX_LAG);

    /** Whether {@code lading stream} takes an option. */
    public static boolean takes(Option option) {
        return switch (option.group) {
            case SERVER, LOGIN, EVENTS -> true;
            case COLUMNS -> option != Option.COLUMNS && option != Option.CHECK_HEADER;
            default -> SHARED_WITH_LOADS.contains(option);
        };
    }

    /** For a stream of lines, which may create the database that the options name. */
    public static StreamOptions forLines(Lading lading, Options options, EventFormat format) {
        return of(options, format, lading.unwrap(JobFactory.class).job(LoadJob.of(sharedPart(options)), true));
    }

    public static StreamOptions forWriter(Lading lading, Options options) {
        EventFormat format = format(
                options.value(Option.FORMAT).orElse(EventFormat.DEBEZIUM_EITHER.word()), List.of(EventFormat.values()));
        return of(options, format, lading.unwrap(JobFactory.class).job(LoadJob.of(sharedPart(options)), false));
    }

    public static EventFormat format(String word, List<EventFormat> known) {
        List<String> words = known.stream().map(EventFormat::word).toList();
        return known.get(words.indexOf(Spelling.choice(Option.FORMAT, word, words)));
    }

    private static Options sharedPart(Options options) {
        for (Option option : options.given()) {
            if (!takes(option)) {
                throw new WrongCallException(Message.of(option, " is for loads, and a stream does not take it."));
            }
        }
        return options.without(Option.FORMAT).without(Option.MODE).without(Option.ALLOW);
    }

    private static StreamOptions of(Options options, EventFormat format, Job shared) {
        boolean inserts = Spelling.choice(
                        Option.MODE, options.value(Option.MODE).orElse(UPSERT), List.of(UPSERT, INSERT))
                .equals(INSERT);
        if (inserts && options.has(Option.TRUNCATE)) {
            throw new WrongCallException(
                    Message.of(Option.MODE.with(INSERT), " only adds rows, so it takes no ", Option.TRUNCATE, "."));
        }
        Set<EventSettings.Flag> flags = EnumSet.noneOf(EventSettings.Flag.class);
        if (options.has(Option.TRUNCATE)) {
            flags.add(EventSettings.Flag.APPLY_TRUNCATES);
        }
        // Among envelopes, a delete has had its row by the time that its tombstone comes.
        if (!options.has(Option.SKIP_TOMBSTONES) && !(inserts && format == EventFormat.DEBEZIUM)) {
            flags.add(EventSettings.Flag.APPLY_TOMBSTONES);
        }
        if (options.has(Option.BINARY)) {
            flags.add(EventSettings.Flag.BINARY_ENCODING_GIVEN);
        }
        EventSettings reading = new EventSettings(
                format,
                shared.table(),
                inserts ? Deletes.WRITE : Deletes.APPLY,
                flags,
                options.value(Option.PLACEHOLDER).orElse(EventSettings.DEFAULT_PLACEHOLDER),
                options.byColumn(Option.SOURCE_TYPE),
                shared.columns());
        if (shared.writing().maxRejects().isShare()) {
            throw new WrongCallException(
                    Message.of("A stream has no total, so ", Option.MAX_REJECTS, " takes a number or all."));
        }
        Set<StreamRisk> allowed = options.names(Option.ALLOW).stream()
                .map(word -> OptionValues.constant(Option.ALLOW, word, StreamRisk.values()))
                .collect(Collectors.toUnmodifiableSet());
        return new StreamOptions(options, shared, reading, allowed);
    }

    public Mode mode() {
        return reading.deletes() == Deletes.WRITE ? Mode.APPEND : Mode.UPSERT;
    }

    /** The mode as the option spells it. */
    public String modeWord() {
        return mode() == Mode.APPEND ? INSERT : UPSERT;
    }

    public long maxRejects() {
        return shared.writing().maxRejects().rows();
    }

    /** What the ledger calls a stream of lines. It is stored, so its form never changes. */
    public String lineStreamName() {
        return String.join(
                        " ",
                        "stream",
                        reading.format().word(),
                        modeWord(),
                        Objects.toString(shared.table(), "*"),
                        Objects.toString(shared.writing().loadId(), ""))
                .strip();
    }

    /** How the stream of this name writes. */
    public StreamJob writing(String name, Mode mode, long maxRejects) {
        ValueSettings values = shared.values().keepingFormulas();
        if (reading.format() == EventFormat.MAXWELL) {
            // Maxwell's timestamps name no zone, and are in UTC whatever the server's is.
            values = values.inZone(values.timeZone());
        }
        Set<StreamJob.Feature> features = EnumSet.noneOf(StreamJob.Feature.class);
        if (!all.has(Option.NO_CREATE)) {
            features.add(StreamJob.Feature.CREATE_TABLES);
        }
        if (all.has(Option.EVOLVE)) {
            features.add(StreamJob.Feature.EVOLVE_TABLES);
        }
        if (all.has(Option.MISSING_IS_NULL)) {
            features.add(StreamJob.Feature.MISSING_IS_NULL);
        }
        return new StreamJob(
                name,
                shared.target(),
                mode,
                new StreamJob.FieldConversion(shared.columns(), values, reading.reading(values)),
                features,
                new StreamJob.Tolerance(maxRejects, allowed),
                shared.tuning());
    }
}
