package io.lading.internal.compat.sqoop.format;

import io.lading.spi.CellKind;
import java.util.HexFormat;
import java.util.List;

/** Adds values that Sqoop takes in spellings of its own, in the spellings that columns take. */
final class SqoopValueText {
    /** False and true by turns. */
    private static final List<String> BOOLEAN_WORDS = List.of("f", "t", "n", "y", "no", "yes", "off", "on");

    private SqoopValueText() {}

    /** Takes the words that Sqoop adds to the usual ones, with their opposites. */
    static void addBoolean(SqoopTextBatch batch, int from, int to) {
        for (int word = 0; word < BOOLEAN_WORDS.size(); word++) {
            if (spells(BOOLEAN_WORDS.get(word), batch.bytes(), from, to)) {
                int digit = batch.allocate(1);
                batch.bytes()[digit] = (byte) ('0' + word % 2);
                batch.addCell(CellKind.NUMBER, digit, digit + 1);
                return;
            }
        }
        batch.addCell(CellKind.QUOTED, from, to);
    }

    private static boolean spells(String word, byte[] bytes, int from, int to) {
        int at = 0;
        while (at < word.length() && at < to - from && (bytes[from + at] | 0x20) == word.charAt(at)) {
            at++;
        }
        return at == word.length() && at == to - from;
    }

    /** Between spaces stands one digit, or any number of pairs. */
    static boolean addHex(SqoopTextBatch batch, int from, int to) {
        int start = batch.allocate(to - from);
        byte[] bytes = batch.bytes();
        int end = start;
        int at = from;
        while (at < to) {
            int wordEnd = at;
            while (wordEnd < to && HexFormat.isHexDigit(bytes[wordEnd])) {
                wordEnd++;
            }
            int digits = wordEnd - at;
            if (digits == 0 || (digits > 1 && digits % 2 == 1) || (wordEnd < to && bytes[wordEnd] != ' ')) {
                return false;
            }
            while (at < wordEnd) {
                int high = digits == 1 ? 0 : HexFormat.fromHexDigit(bytes[at++]);
                bytes[end++] = (byte) (high << 4 | HexFormat.fromHexDigit(bytes[at++]));
            }
            at++;
        }
        batch.addCell(CellKind.BYTES, start, end);
        return true;
    }

    /** Java reads minutes and seconds of one digit, as in {@code 1:2:3}. */
    static void addTime(SqoopTextBatch batch, int from, int to) {
        int missing = 0;
        for (int at = from; at < to; at++) {
            missing += precedesOneDigit(batch.bytes(), at, to) ? 1 : 0;
        }
        int start = missing == 0 ? from : batch.allocate(to - from + missing);
        byte[] bytes = batch.bytes();
        for (int at = from, free = start; missing > 0 && at < to; at++) {
            bytes[free++] = bytes[at];
            if (precedesOneDigit(bytes, at, to)) {
                bytes[free++] = '0';
            }
        }
        batch.addCell(CellKind.QUOTED, start, start + to - from + missing);
    }

    private static boolean precedesOneDigit(byte[] bytes, int at, int to) {
        return bytes[at] == ':'
                && at + 1 < to
                && Character.isDigit(bytes[at + 1])
                && (at + 2 == to || !Character.isDigit(bytes[at + 2]));
    }
}
