package io.lading.cli.arguments;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lading.support.ControlCharacters;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;

/** A command for the user to paste into a shell. */
public final class ShellCommandLine {
    private static final Pattern PLAIN = Pattern.compile("[\\w@%+:,./-][\\w@%+=:,./-]*");

    private final StringBuilder line = new StringBuilder(program());

    public ShellCommandLine(Command command) {
        word(command.toString());
    }

    /** How the user calls Lading. */
    public static String program() {
        String called = System.getProperty("lading.command", "lading");
        // A link that stands in for another tool takes none of Lading's own commands.
        return CompatCommand.afterLink(called, List.of()).isEmpty() ? quote(called) : "lading";
    }

    public ShellCommandLine word(String word) {
        return verbatim(quote(word));
    }

    public ShellCommandLine option(String name, String value) {
        return value.startsWith("-") ? word(name + "=" + value) : word(name).word(value);
    }

    /** The option once for each value, or a flag if there is none. */
    public ShellCommandLine option(String name, List<String> values) {
        values.forEach(value -> option(name, value));
        return values.isEmpty() ? word(name) : this;
    }

    public ShellCommandLine verbatim(String shellText) {
        line.append(' ').append(shellText);
        return this;
    }

    @Override
    public String toString() {
        return line.toString();
    }

    public static String quote(String word) {
        if (PLAIN.matcher(word).matches()) {
            return word;
        }
        if (word.chars().noneMatch(ControlCharacters::isControl)) {
            return "'" + word.replace("'", "'\\''") + "'";
        }
        StringBuilder quoted = new StringBuilder("$'");
        word.codePoints().forEach(c -> {
            if (ControlCharacters.isControl(c) || c == '\'' || c == '\\') {
                quoted.append(HexFormat.of()
                        .withPrefix("\\x")
                        .formatHex(Character.toString(c).getBytes(UTF_8)));
            } else {
                quoted.appendCodePoint(c);
            }
        });
        return quoted.append('\'').toString();
    }
}
