package io.lading.cli.commands;

import static java.util.stream.Collectors.joining;

import io.lading.cli.arguments.Command;
import io.lading.cli.arguments.CommandOption;
import io.lading.cli.arguments.CompatCommand;
import io.lading.cli.output.Version;
import java.util.Arrays;
import java.util.List;

/** The commands and options as lading(1), in roff. */
public final class ManPage {
    private final StringBuilder page = new StringBuilder();

    private ManPage() {}

    public static String text() {
        ManPage manual = new ManPage();
        manual.page.append(".TH LADING 1 \"\" \"").append(Version.text()).append("\"\n.nh\n.ad l\n");
        manual.add(".SH NAME", "lading - load files into MySQL and MariaDB: fast, exact, and accounted for");
        manual.add(".SH SYNOPSIS", "lading COMMAND [OPERAND...] [options]");
        manual.commands();
        manual.page.append(".SH OPTIONS\n");
        Help.byHeading(CommandOption.all()).forEach(manual::options);
        manual.page.append(".SH ENVIRONMENT\n");
        manual.item("LADING_TO", "The server's URL, unless --to is given.");
        manual.item("LADING_HOME", "Where the sandbox keeps its data.");
        manual.item("JAVA_HOME, LADING_JAVA_OPTS", "Which Java to use, and more options for it.");
        manual.add(".SH EXIT STATUS", Help.EXIT_STATUS);
        manual.page.append(".SH EXAMPLES\n.nf\n");
        for (Command command : Command.values()) {
            command.examples.lines().forEach(line -> manual.line("lading " + line));
        }
        manual.add(".fi\n.SH SEE ALSO", "The docs folder of the installation.");
        return manual.page.toString();
    }

    private void commands() {
        page.append(".SH COMMANDS\n");
        for (Command command : Command.values()) {
            item(command + " " + command.operands, command.summary);
        }
        for (CompatCommand tool : CompatCommand.values()) {
            item(tool + " " + tool.operands, tool.summary);
        }
    }

    private void options(String heading, List<CommandOption> options) {
        add(".SS", heading);
        String usual = takers(options.get(0));
        line("For " + usual + ".");
        for (CommandOption option : options) {
            String takers = takers(option);
            item(
                    option + " " + option.label,
                    description(option) + (takers.equals(usual) ? "" : " For " + takers + "."));
        }
    }

    private static String description(CommandOption option) {
        String usual = Help.description(Command.LOAD, option);
        String inStream = Help.description(Command.STREAM, option);
        return usual.equals(inStream) ? usual : usual + " In stream: " + inStream;
    }

    private static String takers(CommandOption option) {
        return Arrays.stream(Command.values())
                .filter(command -> command.options().contains(option))
                .map(Command::toString)
                .collect(joining(", "));
    }

    private void item(String term, String description) {
        add(".TP\n.B", term.strip());
        line(description);
    }

    private void add(String request, String text) {
        page.append(request).append('\n');
        line(text);
    }

    /** Keeps dashes and quotes as they are typed, and a leading dot from being a request. */
    private void line(String text) {
        String escaped = text.replace("\\", "\\e")
                .replace("-", "\\-")
                .replace("'", "\\(aq")
                .replace("~", "\\(ti");
        page.append(text.startsWith(".") ? "\\&" : "").append(escaped).append('\n');
    }
}
