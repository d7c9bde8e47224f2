package io.lading.cli;

import java.time.Duration;
import java.util.HexFormat;

/** Makes texts and numbers fit to show. */
final class Text {
    private static final HexFormat HEX = HexFormat.of().withUpperCase();

    private Text() {}

    /** Whether a terminal would obey the character, or reorder the line around it, instead of showing it. */
    static boolean isControl(int c) {
        return Character.isISOControl(c)
                || c == 0x061C
                || c == 0x200E
                || c == 0x200F
                || (c >= 0x2028 && c <= 0x202E)
                || (c >= 0x2066 && c <= 0x2069);
    }

    /** The text on one line, with each control character spelled out. */
    static String escaped(String text) {
        StringBuilder shown = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (!isControl(c)) {
                shown.append(c);
            } else {
                shown.append(
                        switch (c) {
                            case '\t' -> "\\t";
                            case '\n' -> "\\n";
                            case '\r' -> "\\r";
                            default -> unicodeEscape(c);
                        });
            }
        }
        return shown.toString();
    }

    static String unicodeEscape(char c) {
        return "\\u" + HEX.toHexDigits(c);
    }

    /** A count with commas between thousands; {@code String.format} would load the locale data. */
    static String number(long count) {
        StringBuilder digits = new StringBuilder(Long.toString(count));
        for (int i = digits.length() - 3; i > 0; i -= 3) {
            digits.insert(i, ',');
        }
        return digits.toString();
    }

    static String rows(long count) {
        return number(count) + (count == 1 ? " row" : " rows");
    }

    static String rate(long rows, Duration elapsed) {
        return number(Math.round(rows * 1000.0 / Math.max(1, elapsed.toMillis()))) + " rows/s";
    }

    static String duration(Duration duration) {
        if (duration.toHours() > 0) {
            return duration.toHours() + " h " + duration.toMinutesPart() + " min";
        }
        if (duration.toMinutes() > 0) {
            return duration.toMinutes() + " min " + duration.toSecondsPart() + " s";
        }
        return duration.toSeconds() + "." + duration.toMillisPart() / 100 + " s";
    }
}
