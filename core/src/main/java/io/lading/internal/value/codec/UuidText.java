package io.lading.internal.value.codec;

import io.lading.internal.value.Bytes;
import io.lading.internal.value.WireBuffer;
import java.util.HexFormat;
import java.util.regex.Pattern;

/** A UUID as text: 32 hex digits, with or without hyphens and braces. */
public final class UuidText {
    public static final int BYTES = 16;

    private static final String GROUPS = "\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}";
    private static final Pattern SPELLINGS = Pattern.compile(GROUPS + "|\\{" + GROUPS + "}|\\p{XDigit}{32}");

    private UuidText() {}

    public static boolean matches(byte[] bytes, int from, int to) {
        return to - from >= 2 * BYTES
                && to - from <= 3 * BYTES
                && SPELLINGS.matcher(Bytes.ascii(bytes, from, to)).matches();
    }

    /** Appends the digits of a text that {@link #matches}, in upper case. */
    static void appendDigits(byte[] bytes, int from, int to, WireBuffer out) {
        for (int i = from; i < to; i++) {
            if (HexFormat.isHexDigit(bytes[i])) {
                out.append((byte) Character.toUpperCase(bytes[i]));
            }
        }
    }
}
