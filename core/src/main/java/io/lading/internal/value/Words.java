package io.lading.internal.stats;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Steps on eight bytes at once. */
final class Words {
    static final long ONES = 0x0101_0101_0101_0101L;
    static final long HIGH_BITS = ONES << 7;
    static final long LOW_NIBBLES = 0x0F * ONES;
    static final long ODD = 0x9E37_79B9_7F4A_7C15L;

    private static final long OTHER_ODD = 0xD6E8_FEB8_6659_FD93L;
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private Words() {}

    /** The first byte is in the lowest place. */
    static long at(byte[] bytes, int at) {
        return (long) WORDS.get(bytes, at);
    }

    /** Keeps a word's first bytes, from one to eight. */
    static long mask(int byteCount) {
        return -1L >>> -(byteCount << 3);
    }

    /** Eight digits as 32 bits, the first in the highest place. */
    static long nibbles(long word) {
        long digits = Long.reverseBytes(word & LOW_NIBBLES);
        digits = (digits | digits >>> 4) & 0x00FF_00FF_00FF_00FFL;
        digits = (digits | digits >>> 8) & 0x0000_FFFF_0000_FFFFL;
        return (digits | digits >>> 16) & 0xFFFF_FFFFL;
    }

    /** A hash above zero, whose upper bits depend on all of the word's. */
    static long hash(long word) {
        long mixed = (word ^ word >>> 32) * ODD;
        return ((mixed ^ mixed >>> 32) * OTHER_ODD) >>> 1 | 1;
    }

    /** Takes one more word into a hash. */
    static long absorb(long hash, long word) {
        long product = (hash ^ word) * OTHER_ODD;
        return product ^ product >>> 29;
    }
}
