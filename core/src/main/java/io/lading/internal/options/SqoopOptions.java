package io.lading.internal.options;

import io.lading.Message;
import io.lading.Option;
import io.lading.Options;
import io.lading.WrongCallException;
import io.lading.internal.job.SqoopSettings;
import java.util.Set;

/** Reads the options of {@code load} that jobs from Sqoop need. */
public final class SqoopOptions {
    private static final Set<Option> NOT_IN_FORMAT =
            Set.of(Option.HEADER, Option.SKIP_LINES, Option.NULL, Option.BINARY, Option.EVOLVE);
    private static final Set<Option> NEED_TABLE = Set.of(Option.TABLE, Option.KEY, Option.EVOLVE, Option.VERIFY);

    private SqoopOptions() {}

    static SqoopSettings from(Options options) {
        refuseMisplaced(options);
        return new SqoopSettings(
                new SqoopSettings.Text(
                        OptionValues.characters(options, Option.LINE_TERMINATOR),
                        options.has(Option.QUOTE_REQUIRED),
                        options.value(Option.NULL_STRING).orElse(null),
                        options.value(Option.NULL_NON_STRING).orElse(null),
                        options.byColumn(Option.JAVA_TYPE)),
                options.has(Option.RECURSIVE),
                options.byColumn(Option.HADOOP_SETTING),
                OptionValues.name(options, Option.CALL),
                OptionValues.name(options, Option.STAGING_TABLE),
                options.has(Option.CLEAR_STAGING_TABLE));
    }

    private static void refuseMisplaced(Options options) {
        boolean followsSqoop = options.value(Option.FORMAT).orElse("").matches("(?i)sqoop.*");
        for (Option option : options.given()) {
            if (followsSqoop ? NOT_IN_FORMAT.contains(option) : option.group == Option.Group.SQOOP_FORMAT) {
                throw new WrongCallException(Message.of(
                        option,
                        followsSqoop ? " does not go with " : " goes only with ",
                        Option.FORMAT.with("sqoop"),
                        "."));
            }
            if (NEED_TABLE.contains(option)) {
                refuseWithProcedure(option, options);
            }
        }
        if (!options.value(Option.MODE).orElse("append").equalsIgnoreCase("append")) {
            requireTable(options);
        }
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
