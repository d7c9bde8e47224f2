package io.lading.internal.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lading.internal.job.ValueSettings;
import io.lading.spi.CellKind;
import java.util.Arrays;
import java.util.List;

/** The texts that mean NULL. */
public final class NullMarkers {
    public enum Match {
        NONE,
        /** NULL in any column. */
        MARKER,
        /** The default empty field: NULL, or the empty string in a NOT NULL text column. */
        EMPTY,
        /** NULL in a number, boolean, date or time column, and text elsewhere. */
        WORD
    }

    private final boolean given;
    private final byte[][] markers;
    private final byte[][] words;
    private final boolean[] firstBytes = new boolean[256];

    public NullMarkers(ValueSettings settings) {
        List<String> givenMarkers = settings.nullMarkers();
        given = givenMarkers != null;
        markers = encode(givenMarkers == null ? List.of("\\N") : givenMarkers);
        words = givenMarkers == null ? encode(List.of("", "\\N")) : markers;
        firstBytes['N'] |= !given;
        firstBytes['n'] |= !given;
        firstBytes['='] |= settings.unwrapsFormulas();
        firstBytes[' '] = true;
        firstBytes['\t'] = true;
    }

    private byte[][] encode(List<String> texts) {
        byte[][] encoded = new byte[texts.size()][];
        for (int i = 0; i < encoded.length; i++) {
            encoded[i] = texts.get(i).getBytes(UTF_8);
            if (encoded[i].length > 0) {
                firstBytes[encoded[i][0] & 0xFF] = true;
            }
        }
        return encoded;
    }

    /** A quick test that rules out most values, both as markers and as a {@link TextFormula}. */
    public boolean mayMatch(byte[] bytes, int from, int to) {
        return from == to || firstBytes[bytes[from] & 0xFF];
    }

    public Match match(CellKind kind, byte[] bytes, int from, int to) {
        if (kind == CellKind.NULL || (kind == CellKind.BARE && isAmong(markers, bytes, from, to))) {
            return Match.MARKER;
        }
        if (kind == CellKind.BARE && from == to && !given) {
            return Match.EMPTY;
        }
        // Quotes keep a given marker as text only where text can be stored.
        if (kind == CellKind.BARE || (given && (kind == CellKind.QUOTED || kind == CellKind.STRING))) {
            int start = Bytes.trimStart(bytes, from, to);
            int end = Bytes.trimEnd(bytes, start, to);
            return isAmong(words, bytes, start, end) || (!given && isDefaultWord(bytes, start, end))
                    ? Match.WORD
                    : Match.NONE;
        }
        return Match.NONE;
    }

    private static boolean isDefaultWord(byte[] bytes, int from, int to) {
        return Bytes.isWord(bytes, from, to, "null")
                || Bytes.isWord(bytes, from, to, "na")
                || (Bytes.isWord(bytes, from, to, "n/a") && bytes[from + 1] == '/');
    }

    private static boolean isAmong(byte[][] texts, byte[] bytes, int from, int to) {
        for (byte[] text : texts) {
            if (text.length == to - from && Arrays.equals(text, 0, text.length, bytes, from, to)) {
                return true;
            }
        }
        return false;
    }
}
