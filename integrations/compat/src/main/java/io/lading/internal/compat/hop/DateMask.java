package io.lading.internal.compat.hop;

import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Turns a {@code SimpleDateFormat} mask into the {@code DateTimeFormatter} pattern that reads the same dates. */
final class DateMask {
    private static final Pattern PART = Pattern.compile("(?s)(?:'[^']*')++|([A-Za-z])\\1*|.");
    /** Lading reads these without a pattern, and faster. The empty one stands for Hop's default. */
    private static final String YEAR_FIRST = "|yyyy([-/])MM\\1dd(( |'T')HH:mm(:ss(\\.S+)?)?)?";

    private DateMask() {}

    static boolean hasWords(String mask) {
        return parts(mask).stream().anyMatch(part -> part.matches("MMM+|E+"));
    }

    /**
     * Empty if none is needed.
     *
     * @throws IllegalArgumentException with the reason, if no pattern would read the same dates
     */
    static String toPattern(String mask) {
        if (mask.matches(YEAR_FIRST)) {
            return "";
        }
        List<String> parts = parts(mask);
        boolean halfDays = parts.stream().anyMatch(part -> part.matches("a+"));
        StringBuilder pattern = new StringBuilder();
        for (int i = 0; i < parts.size(); i++) {
            String part = parts.get(i);
            // A mask's numbers may have any width, unless another follows with nothing between.
            boolean packed =
                    (i > 0 && isNumber(parts.get(i - 1))) || (i + 1 < parts.size() && isNumber(parts.get(i + 1)));
            pattern.append(translate(part, packed ? part : part.substring(0, 1), halfDays));
        }
        return pattern.toString();
    }

    private static List<String> parts(String mask) {
        return PART.matcher(mask).results().map(MatchResult::group).toList();
    }

    private static boolean isNumber(String part) {
        return part.matches("[ydDHhKkmsS]+|MM?");
    }

    private static String translate(String part, String anyWidth, boolean halfDays) {
        return switch (part.charAt(0)) {
            case 'y' -> {
                if (part.length() < 3) {
                    throw new IllegalArgumentException("the century would depend on today's date");
                }
                yield "yyyy";
            }
            case 'M' -> part.length() > 3 ? "MMMM" : part.length() == 3 ? part : anyWidth;
            case 'E' -> part.length() > 3 ? "EEEE" : "EEE";
            case 'd', 'D', 'H', 'k', 'm', 's' -> anyWidth;
            // With no AM or PM, the hours can only be those of the whole day.
            case 'h', 'K' -> halfDays ? anyWidth : "H".repeat(anyWidth.length());
            case 'a' -> "a";
            case 'Z' -> "XX";
            case 'S', 'X' -> part;
            case '[', ']', '{', '}', '#' -> "'" + part + "'";
            default -> {
                if (part.matches("[A-Za-z]+|'")) {
                    throw new IllegalArgumentException("no exact reading of " + part);
                }
                yield part;
            }
        };
    }
}
