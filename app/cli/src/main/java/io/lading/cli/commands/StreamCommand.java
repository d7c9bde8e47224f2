package io.lading.cli.commands;

import io.lading.Bill;
import io.lading.JobReport;
import io.lading.JobStatus;
import io.lading.LadingException;
import io.lading.Option;
import io.lading.Options;
import io.lading.WrongCallException;
import io.lading.cli.arguments.Arguments;
import io.lading.cli.arguments.Command;
import io.lading.cli.arguments.CommandOption;
import io.lading.cli.arguments.ShellCommandLine;
import io.lading.cli.output.CommandEnvironment;
import io.lading.cli.output.ErrorMessages;
import io.lading.cli.output.ProgressDisplay;
import io.lading.cli.output.TextReports;
import io.lading.cli.server.TargetServer;
import io.lading.internal.job.Job;
import io.lading.internal.mapping.SqlNames;
import io.lading.internal.options.JobFactory;
import io.lading.internal.source.file.Inputs;
import io.lading.internal.stream.event.EventSettings;
import io.lading.internal.stream.options.StreamOptions;
import io.lading.internal.stream.source.LineInput;
import io.lading.internal.stream.source.LineStream;
import io.lading.internal.stream.source.RejectFileSink;
import io.lading.internal.stream.source.RowOptions;
import io.lading.spi.InputFile;
import io.lading.spi.Spelling;
import io.lading.stream.EventFormat;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Runs {@code stream}, and reports how it ended. */
public final class StreamCommand {
    private static final List<EventFormat> FORMATS = List.of(
            EventFormat.DEBEZIUM, EventFormat.DEBEZIUM_FLAT, EventFormat.MAXWELL, EventFormat.CANAL, EventFormat.PLAIN);

    /** What does not hold for the copies among the rejects, or is said by {@link TargetServer#command}. */
    private static final Set<Option> NOT_CARRIED =
            EnumSet.of(Option.FOLLOW, Option.AGAIN, Option.LOAD_ID, Option.MAX_REJECTS, Option.REJECTS, Option.LABEL);

    private static final Set<Option.Group> CARRIED =
            EnumSet.of(Option.Group.WRITING, Option.Group.EVENTS, Option.Group.READING, Option.Group.COLUMNS);

    /** Options that only shape a new table, or that count apart from the others. */
    private static final Set<Option> LEAVE_ROWS_ALONE = EnumSet.of(
            Option.FOLLOW, Option.ALLOW, Option.SET, Option.TYPE, Option.INDEX, Option.COMMENT, Option.TABLE_COMMENT);

    private final CommandEnvironment env;
    private final TargetServer server;
    private final ProgressDisplay progress;
    private final Options options;
    private final LineStream stream;

    public StreamCommand(CommandEnvironment env, TargetServer server, ProgressDisplay progress) {
        this.env = env;
        this.server = server;
        this.progress = progress;
        Arguments arguments = server.arguments();
        EventFormat format = format(arguments);
        LineInput input = LineInput.of(arguments.operands().get(0), env.in(), arguments.has(Option.FOLLOW));
        options = withTable(arguments.options(), format, input);
        Job shared = StreamOptions.shared(
                options, server.lading().unwrap(JobFactory.class).servers(options, true));
        EventSettings reading = StreamOptions.reading(options, format, shared);
        String name = String.join(
                " ",
                "stream",
                format.word(),
                reading.deletes() == EventSettings.Deletes.WRITE ? "insert" : "upsert",
                Objects.toString(shared.table(), "*"),
                Objects.toString(shared.writing().loadId(), ""));
        stream = new LineStream(
                input,
                reading,
                StreamOptions.writing(name.strip(), options, reading, shared),
                shared,
                rowOptions(shared),
                progress);
    }

    private RowOptions rowOptions(Job shared) {
        Map<String, String> others = new HashMap<>();
        for (Option option : options.given()) {
            boolean concernsRows =
                    option == Option.KEY || option.group == Option.Group.EVENTS || option.group == Option.Group.COLUMNS;
            if (concernsRows && !LEAVE_ROWS_ALONE.contains(option)) {
                others.put(option.toString(), String.join("\n", options.values(option)));
            }
        }
        return RowOptions.of(shared.columns().constants(), others);
    }

    /** What the help says of an option that means something else here than for a load. */
    public static String describe(Option option) {
        return switch (option) {
            case FORMAT -> "One of " + String.join(", ", formatWords()) + ". Required.";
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

    private static List<String> formatWords() {
        return FORMATS.stream().map(EventFormat::word).toList();
    }

    private static EventFormat format(Arguments arguments) {
        String given = arguments
                .value(Option.FORMAT)
                .orElseThrow(() -> new WrongCallException(
                        "Name the events' form with --format: " + String.join(", ", formatWords()) + "."));
        return FORMATS.get(formatWords().indexOf(Spelling.choice(Option.FORMAT, given, formatWords())));
    }

    /** Plain records name no table, so their file lends its name. */
    private static Options withTable(Options options, EventFormat format, LineInput input) {
        if (options.value(Option.TABLE).orElse("").contains("${topic}")) {
            throw new WrongCallException("Lines have no topic. Route them by ${source.table} or the like.");
        }
        if (format != EventFormat.PLAIN || options.has(Option.TABLE)) {
            return options;
        }
        List<InputFile> files = input.isFile()
                ? Inputs.resolve(List.of(input.name()), InputStream.nullInputStream(), () -> Path.of(""))
                : List.of();
        return options.with(Option.TABLE, SqlNames.table(null, files));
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
        String again = folder == null ? null : streamRejects(folder);
        if (failure != null) {
            ErrorMessages.print(env, failure);
            new TextReports(env::printErr).failure(bill);
        } else if (!server.arguments().has(CommandOption.JSON)
                && (!server.arguments().has(CommandOption.QUIET) || again != null || hasLeftChangesOut(bill))) {
            TextReports text = new TextReports(env::print);
            text.bill(bill);
            if (again != null) {
                text.command(
                        "Repair the rejected events, drop those that later ones have overtaken, then apply the rest:",
                        again);
            }
            String table = bill.table().split(", ", 2)[0];
            if (bill.counts().inserted() + bill.counts().updated() > 0) {
                text.command("To look at the rows:", SuggestedCommands.look(server, table));
            }
        }
        JobReport report = JobReport.of(bill).with("rejects_command", again);
        if (server.arguments().has(CommandOption.JSON)) {
            env.printJson(report);
        }
        return report.status();
    }

    private static boolean hasLeftChangesOut(Bill bill) {
        return bill.notes().stream()
                .anyMatch(note -> note.contains(Option.TRUNCATE.toString())
                        || note.endsWith(LineStream.UNFINISHED)
                        || note.endsWith(LineStream.NOT_APPLIED));
    }

    private String streamRejects(Bill.RejectsFolder folder) {
        ShellCommandLine words = server.command(Command.STREAM)
                .word(folder.path()
                        .toAbsolutePath()
                        .resolve(RejectFileSink.LINES)
                        .toString());
        for (Option option : options.given()) {
            if (CARRIED.contains(option.group) && !NOT_CARRIED.contains(option)) {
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
