package io.lading.internal.options;

import io.lading.Option;
import io.lading.WrongCallException;
import io.lading.internal.job.SqoopSettings;
import java.util.Set;

/** Reads the options of {@code load} that jobs from Sqoop need. */
public final class SqoopOptions {
    private static final Set<Option> NOT_IN_FORMAT =
            Set.of(Option.HEADER, Option.SKIP_LINES, Option.NULL, Option.BINARY, Option.EVOLVE);
    private static final Set<Option> NEED_TABLE =
            Set.of(Option.TABLE, Option.TABLE_PER_FILE, Option.KEY, Option.EVOLVE, Option.VERIFY);

    private SqoopOptions() {}

    static SqoopSettings from(Options options) {
        refuseMisplaced(options);
        return new SqoopSettings(
                new SqoopSettings.Text(
                        options.characters(Option.LINE_TERMINATOR),
                        options.has(Option.QUOTE_REQUIRED),
                        options.value(Option.NULL_STRING).orElse(null),
                        options.value(Option.NULL_NON_STRING).orElse(null),
                        options.byColumn(Option.JAVA_TYPE)),
                options.has(Option.RECURSIVE),
                options.byColumn(Option.HADOOP_SETTING),
                options.name(Option.CALL),
                options.name(Option.STAGING_TABLE),
                options.has(Option.CLEAR_STAGING_TABLE));
    }

    private static void refuseMisplaced(Options options) {
        boolean followsSqoop = options.value(Option.FORMAT).orElse("").matches("(?i)sqoop.*");
        for (Option option : options.given()) {
            if (followsSqoop ? NOT_IN_FORMAT.contains(option) : option.group == Option.Group.SQOOP_FORMAT) {
                throw new WrongCallException(
                        option + (followsSqoop ? " does not go" : " goes only") + " with --format sqoop.");
            }
            if (options.has(Option.CALL) && NEED_TABLE.contains(option)) {
                throw new WrongCallException(option + " needs a table, and does not go with --call.");
            }
        }
        if (!options.value(Option.MODE).orElse("append").equalsIgnoreCase("append")) {
            requireTable(options);
        }
    }

    /** Refuses a procedure in place of a table, for work that looks rows up. */
    public static void requireTable(Options options) {
        if (options.has(Option.CALL)) {
            throw new WrongCallException("--call can neither match nor verify rows: there is no table to look in.");
        }
    }
}
