package io.lading.internal.job;

import io.lading.Message;
import io.lading.Option;
import io.lading.WrongCallException;
import java.util.regex.Pattern;

/**
 * Tells a constant of {@code --set} from what only looks like one. People who know LOAD DATA write {@code @field} or an
 * SQL function there, which would be stored as text.
 */
public final class SetValues {
    private static final Pattern VARIABLE = Pattern.compile("@[\\p{L}_@`].*");
    private static final Pattern FUNCTION = Pattern.compile(
            "[A-Za-z_]\\w*\\(\\s*\\)|(?i:current_(?:date|time|timestamp))|[A-Za-z_]\\w*\\((?:.*[\\s,(])?@[\\p{L}_].*\\)|(?i:now)\\(\\d\\)");

    private SetValues() {}

    /**
     * The text that a value stands for.
     *
     * @param fieldsCanBeCopied whether {@code --map} can send one field to two columns
     * @param words those that start with {@code @} and have a meaning here, for the message
     */
    public static String constant(String column, String value, String words, boolean fieldsCanBeCopied) {
        if (value.startsWith("\\") && needsEscape(value.substring(1))) {
            return value.substring(1);
        }
        if (!needsEscape(value)) {
            return value;
        }
        String field = value.replaceAll("[@`]", "");
        throw new WrongCallException(Message.of(
                Option.SET.with(column, value),
                " is no constant: ",
                Option.SET,
                " takes a text, or " + words + ", and runs no SQL.",
                fieldsCanBeCopied && value.matches("@(\\w+|`[^`]+`)")
                        ? Message.of(
                                " To copy a field, give ",
                                Option.MAP.with(column, field),
                                " ",
                                Option.MAP.with(field, field),
                                " instead; the second keeps it in its own column too.")
                        : Message.EMPTY,
                " To store this very text, give ",
                Option.SET.with(column, escaped(value)),
                " instead."));
    }

    /** The value of {@code --set} that stores this text. */
    public static String escaped(String text) {
        return needsEscape(text) ? "\\" + text : text;
    }

    private static boolean needsEscape(String text) {
        return VARIABLE.matcher(text).matches() || FUNCTION.matcher(text).matches();
    }
}
