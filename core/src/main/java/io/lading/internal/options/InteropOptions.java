package io.lading.internal.options;

import io.lading.LadingException;
import io.lading.Message;
import io.lading.Option;
import io.lading.Options;
import io.lading.RefusedException;
import io.lading.WrongCallException;
import io.lading.internal.job.InteropSettings;
import io.lading.spi.FileFormat;
import io.lading.spi.FormatRules;
import io.lading.spi.ReadSettings;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Reads and checks the options for stored procedures, Hadoop and plug-ins. */
public final class InteropOptions {
    private static final Set<Option> NEED_TABLE = Set.of(Option.TABLE, Option.KEY, Option.EVOLVE, Option.VERIFY);

    private InteropOptions() {}

    static InteropSettings from(Options options, ReadSettings reading) {
        refuseMisplaced(options, Objects.toString(reading.format(), ""));
        Options forPlugIns = options.filter(
                option -> option.group != Option.Group.SERVER && !option.needsUrl() && option != Option.HADOOP_SETTING);
        return new InteropSettings(
                OptionValues.name(options, Option.CALL),
                options.byColumn(Option.HADOOP_SETTING),
                formatRules(reading, forPlugIns),
                forPlugIns);
    }

    private static void refuseMisplaced(Options options, String format) {
        for (Option option : options.given()) {
            List<String> formats = option.group.formats;
            if (!formats.isEmpty() && !formats.contains(format)) {
                throw new WrongCallException(
                        Message.of(option, " goes only with ", Option.FORMAT.with(formats.get(0)), "."));
            }
            if (NEED_TABLE.contains(option)) {
                refuseWithProcedure(option, options);
            }
        }
        if (!options.value(Option.MODE).orElse("append").equalsIgnoreCase("append")) {
            requireTable(options);
        }
        if (OptionValues.name(options, Option.STAGING_TABLE) == null && options.has(Option.CLEAR_STAGING_TABLE)) {
            throw new WrongCallException(Message.of(Option.CLEAR_STAGING_TABLE, " needs ", Option.STAGING_TABLE, "."));
        }
    }

    /** A service look-up slows start-up, so a format that is known to follow the defaults gets none. */
    private static FormatRules formatRules(ReadSettings reading, Options options) {
        String name = reading.format();
        if (name == null || (ReadSettings.FORMATS.contains(name) && !hasOwnOptions(name))) {
            return FormatRules.DEFAULTS;
        }
        FileFormat format = FileFormat.named(name);
        if (format == null) {
            throw compatIsMissing(Option.FORMAT.with(name));
        }
        return format.rules(reading, options);
    }

    private static boolean hasOwnOptions(String format) {
        for (Option.Group group : Option.Group.values()) {
            if (group.formats.contains(format)) {
                return true;
            }
        }
        return false;
    }

    /** The refusal of an option, with or without its value, whose plug-in is not found. */
    public static LadingException compatIsMissing(Object option) {
        return new RefusedException(Message.of(option, " needs lading-compat. Put it on the class path."));
    }

    /** Refuses an option that needs a table, if the job calls a procedure instead. */
    public static void refuseWithProcedure(Option option, Options options) {
        if (options.has(Option.CALL)) {
            throw new WrongCallException(Message.of(option, " needs a table, and does not go with ", Option.CALL, "."));
        }
    }

    /** Refuses a procedure in place of a table, for work that looks rows up. */
    public static void requireTable(Options options) {
        if (options.has(Option.CALL)) {
            throw new WrongCallException(
                    Message.of(Option.CALL, " can neither match nor verify rows: there is no table to look in."));
        }
    }
}
