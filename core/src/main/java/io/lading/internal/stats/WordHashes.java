package io.lading.internal.stats;

/** Hashes of a word or a few, for which a call into a hashing library would cost more than the rest of a value. */
final class WordHashes {
    static final long ODD = 0x9E37_79B9_7F4A_7C15L;

    private static final long OTHER_ODD = 0xD6E8_FEB8_6659_FD93L;

    private WordHashes() {}

    /** A hash above zero, whose upper bits depend on all of the word's. */
    static long finish(long word) {
        long mixed = (word ^ word >>> 32) * ODD;
        return ((mixed ^ mixed >>> 32) * OTHER_ODD) >>> 1 | 1;
    }

    /** Takes one more word into a hash. */
    static long absorb(long hash, long word) {
        long product = (hash ^ word) * OTHER_ODD;
        return product ^ product >>> 29;
    }
}
