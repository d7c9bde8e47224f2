package io.lading.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lading.Option;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.Help.Column;
import picocli.CommandLine.Help.Column.Overflow;
import picocli.CommandLine.Help.TextTable;

/** The texts of {@code --help} and {@code --version}. */
final class Help {
    static final String EXIT_STATUS =
            "0 done; 1 refused; 2 wrong call; 3 interrupted, and the same command carries on.";

    private static final int NAME_WIDTH = 36;
    private static final int DESCRIPTION_WIDTH = 64;

    private Help() {}

    static String version() {
        try (InputStream in = Objects.requireNonNull(Help.class.getResourceAsStream("version.txt"))) {
            return "lading " + new String(in.readAllBytes(), UTF_8).strip();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static String overview() {
        TextTable commands = table();
        for (Command command : Command.values()) {
            commands.addRowValues(command + " " + command.operands, command.summary);
        }
        for (Door door : Door.values()) {
            commands.addRowValues(door + " " + door.operands, door.summary);
        }
        return "Lading loads files into MySQL and MariaDB: fast, exact, and accounted for.\n\nCommands:\n" + commands
                + examples(Command.LOAD.examples + "\n" + Command.SQL.examples)
                + "\nExit status: " + EXIT_STATUS + "\n"
                + "For a command's options: " + ShellWords.program() + " COMMAND --help. For the version: --version.\n";
    }

    static String of(Command command) {
        StringBuilder help = new StringBuilder("Usage: " + usage(command) + "\n" + command.summary + "\n");
        help.append(examples(command.examples));
        for (Option.Group group : Option.Group.values()) {
            List<Option> options = command.options().stream()
                    .filter(option -> option.group == group)
                    .toList();
            if (!options.isEmpty()) {
                help.append(options(group.heading, command, options));
            }
        }
        return help.toString();
    }

    static String options(String heading, Command command, List<Option> options) {
        TextTable table = table();
        for (Option option : options) {
            table.addRowValues(option + " " + option.label, description(command, option));
        }
        return "\n" + heading + ":\n" + table;
    }

    static String description(Command command, Option option) {
        return (command == Command.STREAM ? StreamCommand.describe(option) : option.description)
                + (option.repeats ? " Repeatable." : "");
    }

    static String usage(Command command) {
        return (ShellWords.program() + " " + command + " " + command.operands).strip() + " [options]";
    }

    static String pointer(Command command) {
        return "See " + ShellWords.program() + " " + command + " --help.";
    }

    private static String examples(String lines) {
        StringBuilder text = new StringBuilder("\nExamples:\n");
        lines.lines().forEach(line -> text.append("  " + ShellWords.program() + " " + line + "\n"));
        return text.toString();
    }

    private static TextTable table() {
        TextTable table = TextTable.forColumns(
                picocli.CommandLine.Help.defaultColorScheme(Ansi.OFF),
                new Column(NAME_WIDTH, 2, Overflow.SPAN),
                new Column(DESCRIPTION_WIDTH, 0, Overflow.WRAP));
        table.indentWrappedLines = 0;
        return table;
    }
}
