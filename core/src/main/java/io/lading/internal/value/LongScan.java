package io.lading.internal.value;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Reads and tests eight bytes at once, as one long. */
public final class LongScan {
    public static final long ONES = 0x0101_0101_0101_0101L;
    public static final long HIGH_BITS = ONES << 7;
    public static final long LOW_NIBBLES = 0x0F * ONES;

    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private LongScan() {}

    /** The first byte is in the lowest place. */
    public static long at(byte[] bytes, int at) {
        return (long) WORDS.get(bytes, at);
    }

    public static void set(byte[] bytes, int at, long word) {
        WORDS.set(bytes, at, word);
    }

    /** Keeps a word's first bytes, from one to eight. */
    public static long mask(int byteCount) {
        return -1L >>> -(byteCount << 3);
    }

    /** Eight digits as 32 bits, the first in the highest place. */
    public static long nibbles(long word) {
        long digits = Long.reverseBytes(word & LOW_NIBBLES);
        digits = (digits | digits >>> 4) & 0x00FF_00FF_00FF_00FFL;
        digits = (digits | digits >>> 8) & 0x0000_FFFF_0000_FFFFL;
        return (digits | digits >>> 16) & 0xFFFF_FFFFL;
    }
}
