package io.lading.support;

import java.util.HexFormat;

/** Makes the user's data safe to print. Messages, rejects and statistics hold it as it came. */
public final class ControlCharacters {
    private static final HexFormat HEX = HexFormat.of().withUpperCase();

    private ControlCharacters() {}

    /** Whether a terminal would obey the character, or reorder the line around it, instead of showing it. */
    public static boolean isControl(int c) {
        return Character.isISOControl(c)
                || c == 0x061C
                || c == 0x200E
                || c == 0x200F
                || (c >= 0x2028 && c <= 0x202E)
                || (c >= 0x2066 && c <= 0x2069);
    }

    /** The text on one line, with each control character spelled out. */
    public static String escape(String text) {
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
}
