package io.lading.cli.commands;

import io.lading.Bill;
import io.lading.JobReport;
import io.lading.JobStatus;
import io.lading.LadingException;
import io.lading.Option;
import io.lading.Options;
import io.lading.cli.arguments.Arguments;
import io.lading.cli.arguments.Command;
import io.lading.cli.arguments.CommandOption;
import io.lading.cli.arguments.ShellCommandLine;
import io.lading.cli.output.CommandEnvironment;
import io.lading.cli.output.ErrorMessages;
import io.lading.cli.output.ProgressDisplay;
import io.lading.cli.output.TextReports;
import io.lading.cli.server.TargetServer;
import io.lading.stream.EventFormat;
import io.lading.stream.LineStream;
import java.util.EnumSet;
import java.util.Set;
import java.util.stream.Collectors;

/** Runs {@code stream}, and reports how it ended. */
public final class StreamCommand {
    /** The options that the command for the rejects leaves out, although they are in the groups that it repeats. */
    private static final Set<Option> NOT_FOR_REJECTS =
            EnumSet.of(Option.FOLLOW, Option.AGAIN, Option.LOAD_ID, Option.MAX_REJECTS, Option.REJECTS, Option.LABEL);

    private static final Set<Option.Group> GROUPS_FOR_REJECTS =
            EnumSet.of(Option.Group.WRITING, Option.Group.EVENTS, Option.Group.READING, Option.Group.COLUMNS);

    private final CommandEnvironment env;
    private final TargetServer server;
    private final ProgressDisplay progress;

    private final LineStream stream;

    public StreamCommand(CommandEnvironment env, TargetServer server, ProgressDisplay progress) {
        this.env = env;
        this.server = server;
        this.progress = progress;
        Arguments arguments = server.arguments();
        stream = LineStream.of(server.lading(), arguments.operands().get(0), env.in(), arguments.options());
    }

    /** What the help says of an option that means something else here than for a load. */
    public static String describe(Option option) {
        return switch (option) {
            case FORMAT ->
                "One of " + LineStream.FORMATS.stream().map(EventFormat::word).collect(Collectors.joining(", "))
                        + ". Required.";
            case MODE -> "upsert (default) mirrors the source, deletes included; insert adds each event as a row.";
            case TABLE ->
                "The table, or a name such as '${source.db}_${source.table}'. Default: the source table's name.";
            case MAX_REJECTS -> "Bad events to skip: a number, or all. Default: 0.";
            case AGAIN -> "Apply a file from its start, wherever an earlier run stopped.";
            case LOAD_ID -> "A name that keeps this stream's positions apart, and lets standard input resume.";
            case LABEL -> "A name for the bill.";
            case SET -> "A constant, or @operation, @position, @line, @file, @now or @source.NAME.";
            case BINARY -> "How a string spells a binary column's bytes: raw, hex or base64.";
            case DECIMAL_MARK -> "'.' or ','.";
            case THREADS -> "Connections that write a backlog.";
            case MEMORY -> "Memory for the events that wait to be written.";
            default -> option.description;
        };
    }

    /** As {@link LineStream#stop}. */
    public boolean stop() {
        return stream.stop();
    }

    public JobStatus run() {
        Bill bill;
        try {
            bill = stream.run();
        } finally {
            progress.pause();
        }
        LadingException failure = bill.failure();
        Bill.RejectsFolder folder = bill.rejects();
        String rejectsCommand = folder == null ? null : rejectsCommand(folder);
        if (failure != null) {
            ErrorMessages.print(env, failure);
            new TextReports(env::printErr).failure(bill);
        } else if (!server.arguments().has(CommandOption.JSON)
                && (!server.arguments().has(CommandOption.QUIET)
                        || rejectsCommand != null
                        || stream.hasLeftChangesOut())) {
            TextReports text = new TextReports(env::print);
            text.bill(bill);
            if (rejectsCommand != null) {
                text.command(
                        "Repair the rejected events, drop those that later ones have overtaken, then apply the rest:",
                        rejectsCommand);
            }
            String table = bill.table().split(", ", 2)[0];
            if (bill.counts().inserted() + bill.counts().updated() > 0) {
                text.command("To look at the rows:", SuggestedCommands.look(server, table));
            }
        }
        JobReport report = JobReport.of(bill).with("rejects_command", rejectsCommand);
        if (server.arguments().has(CommandOption.JSON)) {
            env.printJson(report);
        }
        return report.status();
    }

    /** The command that applies the rejected events once they are fixed. */
    private String rejectsCommand(Bill.RejectsFolder folder) {
        Options options = stream.options();
        ShellCommandLine words = server.command(Command.STREAM)
                .word(folder.path()
                        .toAbsolutePath()
                        .resolve(LineStream.REJECTED_LINES_FILE)
                        .toString());
        for (Option option : options.given()) {
            if (GROUPS_FOR_REJECTS.contains(option.group) && !NOT_FOR_REJECTS.contains(option)) {
                words.option(option.toString(), options.values(option));
            }
        }
        // The rejects can start with their file's first line, and would then take its position.
        words.option(
                Option.LOAD_ID.toString(),
                options.value(Option.LOAD_ID).map(id -> id + "-").orElse("") + "rejects");
        return words.toString();
    }
}
