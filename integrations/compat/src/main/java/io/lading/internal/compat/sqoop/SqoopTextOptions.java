package io.lading.internal.compat.sqoop;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lading.LadingException;
import io.lading.WrongCallException;
import io.lading.internal.compat.TranslatedJob;
import java.net.URLDecoder;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Translates how a line is cut into values. */
record SqoopTextOptions(SqoopArguments arguments, boolean direct, TranslatedJob.Builder load) {
    private static final Map<String, String> MYSQL_DELIMITERS = Map.of(
            "fields-terminated-by", ",",
            "lines-terminated-by", "\n",
            "optionally-enclosed-by", "'",
            "escaped-by", "\\");

    /** A pair of backslashes, or else a Unicode escape, which Java's compiler resolves before all others. */
    private static final Pattern UNICODE_ESCAPE = Pattern.compile("\\\\\\\\|\\\\u+(\\p{XDigit}{4})");

    void translate() {
        load.option("--format", direct ? "sqoop-direct" : "sqoop");
        put("--delimiter", mark("fields-terminated-by"));
        String terminator = mark("lines-terminated-by");
        put("--line-terminator", "\n".equals(terminator) || "\r".equals(terminator) ? null : terminator);
        put("--escape", mark("escaped-by"));
        enclosure();
        nullMarker("--input-null-string", "--null-string");
        nullMarker("--input-null-non-string", "--null-non-string");
        javaTypes();
    }

    private void enclosure() {
        String required = input("enclosed-by");
        String optional = required == null ? input("optionally-enclosed-by") : null;
        if (required == null && optional == null) {
            required = output("enclosed-by");
            optional = required == null ? output("optionally-enclosed-by") : null;
        }
        put("--quote", required != null ? required : optional);
        if (required != null && !direct) {
            load.flag("--quote-required");
        }
    }

    private void put(String option, @Nullable String character) {
        if (character != null) {
            load.characters(option, character);
        }
    }

    private @Nullable String mark(String name) {
        String input = input(name);
        return input == null ? output(name) : input;
    }

    /** Sqoop's {@code --direct} reads only the other option, so where the two differ, the meaning is in doubt. */
    private @Nullable String input(String name) {
        String input = character("--input-" + name);
        String output = direct && input != null ? output(name) : null;
        if (output != null && !output.equals(input)) {
            throw new WrongCallException(
                    "With --direct, --input-" + name + " and --" + name + " must agree. Remove the wrong one.");
        }
        return input;
    }

    private @Nullable String output(String name) {
        return arguments.flag("--mysql-delimiters") ? MYSQL_DELIMITERS.get(name) : character("--" + name);
    }

    private @Nullable String character(String option) {
        String text = arguments.value(option);
        if (text == null) {
            return null;
        }
        String character;
        if (text.matches("\\\\0[xX]\\p{XDigit}{1,4}")) {
            character = Character.toString(Integer.parseInt(text.substring(3), 16));
        } else if (text.matches("\\\\0[0-7]{0,5}")) {
            character = Character.toString(Integer.parseInt(text.substring(1), 8));
        } else if (text.matches("\\\\[bnrt\"'\\\\]")) {
            character = text.translateEscapes();
        } else if (text.length() == 1) {
            character = text;
        } else {
            throw new WrongCallException(option + " takes one character, such as ',', '\\t', '\\001' or '\\0x01',"
                    + " not \"" + text + "\"."
                    + (text.isEmpty() || text.startsWith("\\") ? "" : " Sqoop would use only the first."));
        }
        return character.equals("\0") ? null : character;
    }

    /** Sqoop pastes a marker into Java source. */
    private void nullMarker(String option, String loadOption) {
        String literal = arguments.value(option);
        if (literal == null) {
            return;
        }
        try {
            String resolved = UNICODE_ESCAPE
                    .matcher(literal)
                    .replaceAll(match -> Matcher.quoteReplacement(
                            match.group(1) == null
                                    ? match.group()
                                    : Character.toString(Integer.parseInt(match.group(1), 16))));
            if (!resolved.replace("\\\\", "").endsWith("\\")) {
                load.option(loadOption, resolved.translateEscapes());
                return;
            }
        } catch (IllegalArgumentException e) {
            throw notJava(option);
        }
        throw notJava(option);
    }

    private static LadingException notJava(String option) {
        return new WrongCallException(option + " is read as the inside of a Java string, so each backslash is"
                + " doubled: in a shell, '\\\\N' means \\N.");
    }

    private void javaTypes() {
        String pairs = arguments.value("--map-column-java");
        for (String pair : pairs == null ? new String[0] : pairs.split(",", -1)) {
            if (!pair.matches("([^=%]|%\\p{XDigit}{2})+=[\\w. ]+")) {
                throw new WrongCallException("--map-column-java takes pairs such as id=Long,price=String.");
            }
            load.option("--java-type", URLDecoder.decode(pair, UTF_8).strip());
        }
    }
}
