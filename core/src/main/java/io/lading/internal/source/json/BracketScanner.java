package io.lading.internal.source.json;

import java.util.BitSet;

/** Finds where a value ends by its brackets and quotes alone, so that a bad one need not cost those after it. */
final class BracketScanner {
    static final int UNFINISHED = -1;

    private final BitSet isArrayAtDepth = new BitSet();

    /**
     * Where the value at {@code start} ends. What is no object or array runs to the next comma in an array, or else to
     * the end of its line.
     *
     * @param column how far {@code start} is from the start of its line
     */
    int end(byte[] bytes, int start, int limit, long column, boolean inArray) {
        boolean bracketed = bytes[start] == '{' || bytes[start] == '[';
        int depth = 0;
        int lineStart = -1;
        int last = start;
        for (int at = start; at < limit; at++) {
            byte value = bytes[at];
            if (value == '"') {
                at = endOfString(bytes, at + 1, limit);
            } else if (value == '{' || value == '[') {
                if (value == '{' && lineStart >= 0 && at - lineStart <= column && !mayOpen(bytes[last], depth)) {
                    // A closing bracket was lost, and this is the next row.
                    return bytes[last] == ',' ? last : last + 1;
                }
                isArrayAtDepth.set(Math.min(++depth, JsonLimits.MAX_DEPTH), value == '[');
            } else if (depth == 0 && at > start && (inArray ? value == ',' || value == ']' : isBreak(value))) {
                return last + 1;
            } else if ((value == '}' || value == ']') && depth > 0 && --depth == 0 && bracketed) {
                return at + 1;
            } else if (isBreak(value)) {
                lineStart = at + 1;
            }
            if (!isSpace(value)) {
                last = at;
            }
        }
        return UNFINISHED;
    }

    private boolean mayOpen(byte before, int depth) {
        return before == ':'
                || before == '['
                || (before == ',' && isArrayAtDepth.get(Math.min(depth, JsonLimits.MAX_DEPTH)));
    }

    /** The string's last byte. A string holds no line break, so a lost quote spoils only its own line. */
    private static int endOfString(byte[] bytes, int from, int limit) {
        for (int at = from; at < limit; at++) {
            byte value = bytes[at];
            if (value == '"') {
                return at;
            } else if (isBreak(value)) {
                return at - 1;
            } else if (value == '\\' && at + 1 < limit && !isBreak(bytes[at + 1])) {
                at++;
            }
        }
        return limit;
    }

    static boolean isBreak(byte value) {
        return value == '\n' || value == '\r';
    }

    static boolean isSpace(byte value) {
        return value == ' ' || value == '\t' || isBreak(value);
    }
}
