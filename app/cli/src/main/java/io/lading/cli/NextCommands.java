package io.lading.cli;

import io.lading.Bill;
import io.lading.Mode;
import io.lading.Option;
import io.lading.Reject;
import io.lading.internal.job.Job;
import io.lading.internal.server.Sql;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The commands that a bill offers. */
final class NextCommands {
    /** What gives a row its meaning, and still holds for its copy among the rejects. */
    private static final List<Option> CARRIED = List.of(
            Option.CALL,
            Option.KEY,
            Option.NEWER,
            Option.NO_CREATE,
            Option.EVOLVE,
            Option.DELIMITER,
            Option.QUOTE,
            Option.ESCAPE,
            Option.ESCAPE_MARKS_ONLY,
            Option.HEADER,
            Option.NO_HEADER,
            Option.COLUMNS,
            Option.MAP,
            Option.EXCLUDE,
            Option.ONLY,
            Option.CONVERT,
            Option.SET,
            Option.TYPE,
            Option.INDEX,
            Option.NULL,
            Option.DATE_FORMAT,
            Option.DECIMAL_MARK,
            Option.TIME_ZONE,
            Option.BINARY,
            Option.ROUND);

    /**
     * The command for a rejects folder.
     *
     * @param lacking columns that {@code --set} fed from where a row stood, which its copy cannot tell
     */
    record Reload(String command, List<String> lacking) {
        String purpose() {
            return "Repair the rejected rows in this folder, "
                    + (lacking.isEmpty()
                            ? ""
                            : "give them a field for " + String.join(" and ", lacking)
                                    + " (_reasons.jsonl has each row's source and line), ")
                    + "then load them:";
        }
    }

    private NextCommands() {}

    static String look(Destination destination, String table) {
        return destination
                .command(Command.SQL)
                .word("SELECT * FROM " + Sql.quote(table) + " LIMIT 10")
                .toString();
    }

    /** Loads the repaired rejects. It never removes the rows that the first load put in. */
    static Reload loadRejects(Destination destination, Job job, Bill bill, Bill.RejectsFolder folder) {
        Mode mode = job.writing().mode();
        Map<String, List<String>> options = new LinkedHashMap<>();
        if (job.sqoop().procedure() == null) {
            options.put("--table", List.of(bill.table()));
        }
        Mode keepingMode = switch (mode) {
            case OVERWRITE -> job.writing().newer() == null ? Mode.APPEND : Mode.UPSERT;
            case SYNC -> Mode.UPSERT;
            case APPEND, IGNORE, REPLACE, UPDATE, UPSERT, DELETE -> mode;
        };
        options.put("--mode", List.of(keepingMode.word()));
        for (Option option : CARRIED) {
            if (destination.arguments().has(option)) {
                options.put(option.toString(), destination.arguments().values(option));
            }
        }
        List<String> lacking = new ArrayList<>();
        List<String> constants = constants(job, bill, lacking);
        constants.addAll(folder.options().getOrDefault("--set", List.of()));
        if (folder.options().containsKey("--header") || folder.options().containsKey("--no-header")) {
            options.remove("--header");
            options.remove("--no-header");
        }
        options.putAll(folder.options());
        options.computeIfPresent("--set", (name, typed) -> constants.isEmpty() ? null : constants);
        ShellWords words = destination
                .command(Command.LOAD)
                .word(folder.path().toAbsolutePath().toString());
        options.forEach((name, values) -> {
            boolean isLiteral = folder.options().containsKey(name)
                    && List.of("--delimiter", "--quote", "--escape").contains(name);
            words.option(
                    name, isLiteral ? values.stream().map(NextCommands::asTyped).toList() : values);
        });
        return new Reload(words.toString(), lacking);
    }

    /** In the rejects, {@code @file} and {@code @line} would stand for the copy's name and lines. */
    private static List<String> constants(Job job, Bill bill, List<String> lacking) {
        List<String> sources =
                bill.firstRejects().stream().map(Reject::source).distinct().toList();
        boolean oneSource = sources.size() == 1
                && (bill.firstRejects().size() == bill.counts().rejected() || sources.equals(job.inputs()));
        List<String> constants = new ArrayList<>();
        job.columns().constants().forEach((column, value) -> {
            if (value.equals("@line") || (value.equals("@file") && !oneSource)) {
                lacking.add(column);
            } else {
                constants.add(column + "=" + (value.equals("@file") ? sources.get(0) : value));
            }
        });
        return constants;
    }

    private static String asTyped(String characters) {
        return characters.equals("\\") ? characters : Text.escaped(characters.replace("\\", "\\\\"));
    }
}
