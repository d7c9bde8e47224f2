package io.lading.internal.value;

import io.lading.spi.CellKind;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Exports for spreadsheets write a text as the formula {@code ="00123"}, so that it is not taken for a number. */
public final class TextFormula {
    private TextFormula() {}

    /** The text inside, with the readable bytes after it that codecs need; null if the cell is no such formula. */
    public static byte @Nullable [] padded(CellKind kind, byte[] bytes, int from, int to) {
        if (to - from < 3
                || bytes[from] != '='
                || bytes[from + 1] != '"'
                || bytes[to - 1] != '"'
                || (kind != CellKind.BARE && kind != CellKind.QUOTED)) {
            return null;
        }
        byte[] text = new byte[to - from + Long.BYTES];
        int length = 0;
        int next = from + 2;
        while (next < to - 1) {
            byte b = bytes[next++];
            // A lone quote ends the text early, as in ="a"&"b".
            if (b == '"' && (next == to - 1 || bytes[next++] != '"')) {
                return null;
            }
            text[length++] = b;
        }
        return Arrays.copyOf(text, length + Long.BYTES);
    }
}
