package io.lading.internal.source.text;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Looks for special bytes eight at a time. */
public final class ByteSearch {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long ONES = 0x0101010101010101L;

    private ByteSearch() {}

    /** A byte eight times over. */
    public static long pattern(int value) {
        return ONES * (value & 0xFF);
    }

    /** The next line break or byte of either pattern. One must come at least eight bytes before the array's end. */
    public static int find(byte[] bytes, int from, long pattern, long otherPattern) {
        for (int at = from; ; at += Long.BYTES) {
            long word = (long) WORDS.get(bytes, at);
            long hits = zeros(word ^ pattern) | zeros(word ^ otherPattern);
            hits = (hits | zeros(word ^ (ONES * '\n')) | zeros(word ^ (ONES * '\r'))) & (ONES << 7);
            if (hits != 0) {
                return at + (Long.numberOfTrailingZeros(hits) >>> 3);
            }
        }
    }

    /** The next byte from NUL to carriage return. One must come at least sixteen bytes before the array's end. */
    public static int findControl(byte[] bytes, int from) {
        for (int at = from; at <= bytes.length - 2 * Long.BYTES; at += 2 * Long.BYTES) {
            long first = controls((long) WORDS.get(bytes, at));
            long second = controls((long) WORDS.get(bytes, at + Long.BYTES));
            if ((first | second) != 0) {
                int bit =
                        first != 0 ? Long.numberOfTrailingZeros(first) : Long.SIZE + Long.numberOfTrailingZeros(second);
                return at + (bit >>> 3);
            }
        }
        throw new IllegalArgumentException("Nothing ends the search.");
    }

    private static long controls(long word) {
        return (word - ONES * ('\r' + 1)) & ~word & (ONES << 7);
    }

    /** At least eight bytes must follow {@code to}. */
    public static boolean isAscii(byte[] bytes, int from, int to) {
        long bits = 0;
        int at = from;
        for (; at + Long.BYTES <= to; at += Long.BYTES) {
            bits |= (long) WORDS.get(bytes, at);
        }
        bits |= (long) WORDS.get(bytes, at) & ((1L << (Byte.SIZE * (to - at))) - 1);
        return (bits & (ONES << 7)) == 0;
    }

    /** Sets the top bit of the lowest zero byte, and of none below it. */
    private static long zeros(long word) {
        return (word - ONES) & ~word;
    }
}
