package io.lading.internal.value;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

/** Reads and writes ASCII in ranges of a byte array. */
public final class Bytes {
    private Bytes() {}

    public static void appendBigEndian(long value, int byteCount, WireBuffer out) {
        LongScan.set(out.reserve(Long.BYTES), out.length(), Long.reverseBytes(value << (Long.SIZE - 8 * byteCount)));
        out.setLength(out.length() + byteCount);
    }

    public static void appendAscii(String text, WireBuffer out) {
        out.append(text.getBytes(ISO_8859_1));
    }

    /** Appends a number in so many digits, with leading zeros. */
    public static void appendDigits(int value, int count, WireBuffer out) {
        byte[] wire = out.reserve(count);
        int rest = value;
        for (int i = count - 1; i >= 0; i--) {
            wire[out.length() + i] = (byte) ('0' + rest % 10);
            rest /= 10;
        }
        out.setLength(out.length() + count);
    }

    /** One character for each byte, which is right for the ASCII that the caller looks for. */
    public static String ascii(byte[] bytes, int from, int to) {
        return new String(bytes, from, to - from, ISO_8859_1);
    }

    public static boolean isDigit(byte b) {
        return b >= '0' && b <= '9';
    }

    public static int skipDigits(byte[] bytes, int from, int to) {
        int next = from;
        while (next < to && isDigit(bytes[next])) {
            next++;
        }
        return next;
    }

    /** Where a byte range starts without its leading spaces, tabs and no-break spaces. */
    public static int trimStart(byte[] bytes, int from, int to) {
        int start = from;
        while (start < to) {
            if (bytes[start] == ' ' || bytes[start] == '\t') {
                start++;
            } else if (start + 1 < to && isNoBreakSpace(bytes, start)) {
                start += 2;
            } else {
                break;
            }
        }
        return start;
    }

    /** Where it ends without its trailing ones. */
    public static int trimEnd(byte[] bytes, int from, int to) {
        int end = to;
        while (end > from) {
            if (bytes[end - 1] == ' ' || bytes[end - 1] == '\t') {
                end--;
            } else if (end - 2 >= from && isNoBreakSpace(bytes, end - 2)) {
                end -= 2;
            } else {
                break;
            }
        }
        return end;
    }

    public static String trimmedAscii(byte[] bytes, int from, int to) {
        int start = trimStart(bytes, from, to);
        return ascii(bytes, start, trimEnd(bytes, start, to));
    }

    static boolean isNoBreakSpace(byte[] bytes, int at) {
        return bytes[at] == (byte) 0xC2 && bytes[at + 1] == (byte) 0xA0;
    }

    /** Whether a byte range is, in any case, the first letters of a word in lower case. */
    static boolean startsWord(byte[] bytes, int from, int to, String word) {
        if (to - from > word.length()) {
            return false;
        }
        for (int i = from; i < to; i++) {
            if ((bytes[i] | 0x20) != word.charAt(i - from)) {
                return false;
            }
        }
        return true;
    }

    public static boolean isWord(byte[] bytes, int from, int to, String word) {
        return to - from == word.length() && startsWord(bytes, from, to, word);
    }

    /** 1 for true or yes, 0 for false or no, else -1. */
    public static int booleanValue(byte[] bytes, int from, int to) {
        if (isWord(bytes, from, to, "true") || isWord(bytes, from, to, "yes")) {
            return 1;
        }
        return isWord(bytes, from, to, "false") || isWord(bytes, from, to, "no") ? 0 : -1;
    }
}
