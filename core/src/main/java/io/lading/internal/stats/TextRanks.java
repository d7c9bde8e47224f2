package io.lading.internal.stats;

import io.lading.internal.value.LongScan;
import io.lading.internal.value.WireBuffer;

/** Orders texts in the wire form by their bytes, which for UTF-8 is the order of their code points. */
final class TextRanks {
    private TextRanks() {}

    /** The first bytes. */
    static long rank(byte[] wire, int from, int to) {
        long word = firstWord(wire, from, to);
        long backslashes = word ^ '\\' * LongScan.ONES;
        boolean hasEscape = ((backslashes - LongScan.ONES) & ~backslashes & LongScan.HIGH_BITS) != 0;
        return (hasEscape ? unescapedStart(wire, from, to) : Long.reverseBytes(word)) >>> 2;
    }

    private static long firstWord(byte[] wire, int from, int to) {
        return to == from ? 0 : LongScan.at(wire, from) & LongScan.mask(Math.min(to - from, Long.BYTES));
    }

    private static long unescapedStart(byte[] wire, int from, int to) {
        long start = 0;
        for (int at = from, shift = 56; at < to && shift >= 0; at = after(wire, at), shift -= 8) {
            start |= (long) byteAt(wire, at) << shift;
        }
        return start;
    }

    /** The first and the last word cover most texts, with no branch to mispredict. */
    static long hash(byte[] wire, int from, int to) {
        int length = to - from;
        long mask = length == 0 ? 0 : LongScan.mask(Math.min(length, Long.BYTES));
        int last = Math.max(from, to - Long.BYTES);
        long hash = WordHashes.absorb(length * WordHashes.ODD, LongScan.at(wire, from) & mask);
        for (int at = from + Long.BYTES; at < last; at += Long.BYTES) {
            hash = WordHashes.absorb(hash, LongScan.at(wire, at));
        }
        return WordHashes.finish(hash + (LongScan.at(wire, last) & mask));
    }

    static int compare(byte[] left, int leftFrom, int leftTo, byte[] right, int rightFrom, int rightTo) {
        int leftAt = leftFrom;
        int rightAt = rightFrom;
        while (leftAt < leftTo && rightAt < rightTo) {
            int difference = byteAt(left, leftAt) - byteAt(right, rightAt);
            if (difference != 0) {
                return difference;
            }
            leftAt = after(left, leftAt);
            rightAt = after(right, rightAt);
        }
        return (leftTo - leftAt) - (rightTo - rightAt);
    }

    /** Where a value ends once it is cut to about {@code maxBytes}, never inside an escape. */
    static int cut(byte[] wire, int from, int to, int maxBytes) {
        int end = to - from <= maxBytes ? to : from;
        while (end < to && end - from < maxBytes) {
            end = after(wire, end);
        }
        return end;
    }

    private static int byteAt(byte[] wire, int at) {
        return (wire[at] == '\\' ? WireBuffer.unescaped(wire[at + 1]) : wire[at]) & 0xFF;
    }

    private static int after(byte[] wire, int at) {
        return wire[at] == '\\' ? at + 2 : at + 1;
    }
}
