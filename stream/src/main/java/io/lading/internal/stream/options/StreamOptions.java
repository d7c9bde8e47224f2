package io.lading.internal.stream.options;

import io.lading.Mode;
import io.lading.Option;
import io.lading.Options;
import io.lading.WrongCallException;
import io.lading.internal.job.Job;
import io.lading.internal.job.ValueSettings;
import io.lading.internal.options.JobServers;
import io.lading.internal.options.Jobs;
import io.lading.internal.options.OptionValues;
import io.lading.internal.stream.event.EventSettings;
import io.lading.internal.stream.event.EventSettings.Deletes;
import io.lading.internal.stream.writer.StreamJob;
import io.lading.internal.stream.writer.StreamRisk;
import io.lading.stream.EventFormat;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Turns options into the settings of a stream: how its messages are read, and how they are written. */
public final class StreamOptions {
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

    private StreamOptions() {}

    /** Whether {@code lading stream} takes an option. */
    public static boolean takes(Option option) {
        return switch (option.group) {
            case SERVER, LOGIN, EVENTS -> true;
            case COLUMNS -> option != Option.COLUMNS && option != Option.CHECK_HEADER;
            default -> SHARED_WITH_LOADS.contains(option);
        };
    }

    /** The options that mean what they do for a load, read as a load reads them. */
    public static Job shared(Options options, JobServers servers) {
        Options common = options.without(Option.FORMAT).without(Option.MODE).without(Option.ALLOW);
        return Jobs.from(common, List.of(), servers, Map.of());
    }

    public static EventSettings reading(Options options, EventFormat format, Job shared) {
        boolean inserts = inserts(options);
        if (inserts && options.has(Option.TRUNCATE)) {
            throw new WrongCallException("--mode insert only adds rows, so it takes no --truncate.");
        }
        // Among envelopes, a delete has had its row by the time that its tombstone comes.
        boolean tombstones = !options.has(Option.SKIP_TOMBSTONES) && !(inserts && format == EventFormat.DEBEZIUM);
        return new EventSettings(
                format,
                shared.table(),
                inserts ? Deletes.WRITE : Deletes.APPLY,
                options.has(Option.TRUNCATE),
                tombstones,
                options.value(Option.PLACEHOLDER).orElse(EventSettings.USUAL_PLACEHOLDER),
                options.byColumn(Option.SOURCE_TYPE),
                options.has(Option.BINARY),
                shared.columns());
    }

    /** How the stream of this name writes. */
    public static StreamJob writing(String name, Options options, EventSettings reading, Job shared) {
        if (shared.writing().maxRejects().isShare()) {
            throw new WrongCallException("A stream has no total, so --max-rejects takes a number or all.");
        }
        ValueSettings values = shared.values().keepingFormulas();
        if (reading.format() == EventFormat.MAXWELL) {
            // Maxwell's timestamps name no zone, and are in UTC whatever the server's is.
            values = values.inZone(values.timeZone());
        }
        return new StreamJob(
                name,
                shared.target(),
                inserts(options) ? Mode.APPEND : Mode.UPSERT,
                shared.columns(),
                values,
                reading.reading(values),
                options.has(Option.MISSING_IS_NULL),
                !options.has(Option.NO_CREATE),
                options.has(Option.EVOLVE),
                shared.writing().maxRejects().rows(),
                allowed(options),
                shared.tuning());
    }

    private static Set<StreamRisk> allowed(Options options) {
        return OptionValues.names(Option.ALLOW, options.values(Option.ALLOW)).stream()
                .map(word -> OptionValues.constant(Option.ALLOW, word, StreamRisk.values()))
                .collect(Collectors.toUnmodifiableSet());
    }

    private static boolean inserts(Options options) {
        return OptionValues.choice(Option.MODE, options.value(Option.MODE).orElse("upsert"), List.of("upsert", INSERT))
                .equals(INSERT);
    }
}
