package io.lading.internal.value.codec;

import io.lading.internal.value.ColumnCodec;
import io.lading.internal.value.WireBuffer;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** As much of a collation as can be known without the server. */
enum TextOrder {
    /** Texts are equal only if their bytes are, apart from trailing spaces. */
    BINARY,
    /** Printable ASCII texts are equal only if they differ in no more than case and trailing spaces. */
    NEUTRAL,
    UNKNOWN;

    /** No index tells longer values apart. */
    static final int MAX_KEY_BYTES = 3072;

    private static final Set<String> WESTERN_SETS = Set.of("utf8mb4", "utf8mb3", "utf8", "ascii", "latin1");
    private static final Set<String> NEUTRAL_RULES = Set.of(
            "general_ci",
            "general_cs",
            "unicode_ci",
            "unicode_520_ci",
            "0900_ai_ci",
            "0900_as_ci",
            "0900_as_cs",
            "uca1400_ai_ci",
            "uca1400_ai_cs",
            "uca1400_as_ci",
            "uca1400_as_cs");

    static TextOrder of(@Nullable String collation) {
        if (collation == null || !collation.contains("_")) {
            return UNKNOWN;
        }
        if (collation.endsWith("_bin")) {
            return BINARY;
        }
        String padded = collation.replace("_nopad", "");
        int split = padded.indexOf('_');
        boolean neutral = padded.equals("latin1_swedish_ci")
                || (split > 0
                        && WESTERN_SETS.contains(padded.substring(0, split))
                        && NEUTRAL_RULES.contains(padded.substring(split + 1)));
        return neutral ? NEUTRAL : UNKNOWN;
    }

    /** As {@link ColumnCodec#sortKey}. The key ends in a zero byte, which the wire form never holds. */
    boolean appendKey(byte[] wire, int from, int to, WireBuffer out) {
        int end = Math.min(to, from + MAX_KEY_BYTES);
        while (end > from && wire[end - 1] == ' ') {
            end--;
        }
        boolean certain = true;
        if (this == BINARY) {
            out.append(wire, from, end);
        } else {
            certain = appendFolded(wire, from, end, out) && this == NEUTRAL && to - from <= MAX_KEY_BYTES;
        }
        out.append((byte) 0);
        return certain;
    }

    /** Appends in upper case, and says whether all was printable ASCII. */
    private static boolean appendFolded(byte[] wire, int from, int to, WireBuffer out) {
        byte[] key = out.reserve(to - from);
        int shift = out.length() - from;
        int unusual = 0;
        for (int i = from; i < to; i++) {
            int b = wire[i];
            // Signs in place of branches, which hexadecimal keys would mispredict.
            int lower = (('a' - 1 - b) & (b - 'z' - 1)) >> 31;
            unusual |= (b - ' ') | ('~' - b) | ((b ^ '\\') - 1);
            key[i + shift] = (byte) (b - (lower & 0x20));
        }
        out.setLength(to + shift);
        return unusual >= 0;
    }
}
