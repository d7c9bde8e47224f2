package io.lading.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;

/** A command for the user to paste into a shell. */
final class ShellWords {
    private static final Pattern PLAIN = Pattern.compile("[\\w@%+:,./-][\\w@%+=:,./-]*");

    private final StringBuilder line = new StringBuilder(program());

    ShellWords(Command command) {
        word(command.toString());
    }

    /** How the user calls Lading. */
    static String program() {
        String called = System.getProperty("lading.command", "lading");
        // A link that stands in for another tool takes none of Lading's own commands.
        return Door.afterLink(called, List.of()).isEmpty() ? quote(called) : "lading";
    }

    ShellWords word(String word) {
        return verbatim(quote(word));
    }

    ShellWords option(String name, String value) {
        return value.startsWith("-") ? word(name + "=" + value) : word(name).word(value);
    }

    /** The option once for each value, or a flag if there is none. */
    ShellWords option(String name, List<String> values) {
        values.forEach(value -> option(name, value));
        return values.isEmpty() ? word(name) : this;
    }

    ShellWords verbatim(String shellText) {
        line.append(' ').append(shellText);
        return this;
    }

    @Override
    public String toString() {
        return line.toString();
    }

    static String quote(String word) {
        if (PLAIN.matcher(word).matches()) {
            return word;
        }
        if (word.chars().noneMatch(Text::isControl)) {
            return "'" + word.replace("'", "'\\''") + "'";
        }
        StringBuilder quoted = new StringBuilder("$'");
        word.codePoints().forEach(c -> {
            if (Text.isControl(c) || c == '\'' || c == '\\') {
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
