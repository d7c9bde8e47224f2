package io.lading.internal.stats;

/**
 * Counts distinct hashes: exactly while they fit, and from then on those under a limit that is halved as needed.
 * Unlike a HyperLogLog it turns most values away with one comparison, and it knows a repeat, which needs no more work.
 */
final class DistinctCounter {
    private static final int FIRST_SLOTS = 256;

    private final int maxSlots;

    /** An open hash table, at most half full. Zero is an empty slot. */
    private long[] slots = new long[FIRST_SLOTS];

    private int count;
    private long limit = Long.MAX_VALUE;

    /** @param maxSlots a power of two; the standard error is at most 2 over its square root */
    DistinctCounter(int maxSlots) {
        this.maxSlots = maxSlots;
    }

    /** Takes a hash above zero, and says whether it is sure to have had it before. */
    boolean isRepeat(long hash) {
        return hash <= limit && (slots[home(hash)] == hash || !insert(hash));
    }

    private int home(long hash) {
        return (int) (hash >>> 20) & (slots.length - 1);
    }

    private boolean insert(long hash) {
        int slot = slotFor(hash);
        if (slots[slot] == hash) {
            return false;
        }
        slots[slot] = hash;
        count++;
        while (count > slots.length / 2) {
            if (slots.length < maxSlots) {
                rebuild(2 * slots.length, limit);
            } else {
                rebuild(slots.length, limit >>> 1);
            }
        }
        return true;
    }

    private int slotFor(long hash) {
        int slot = home(hash);
        while (slots[slot] != 0 && slots[slot] != hash) {
            slot = (slot + 1) & (slots.length - 1);
        }
        return slot;
    }

    private void rebuild(int size, long newLimit) {
        long[] old = slots;
        slots = new long[size];
        limit = newLimit;
        count = 0;
        for (long hash : old) {
            if (hash != 0 && hash <= limit) {
                slots[slotFor(hash)] = hash;
                count++;
            }
        }
    }

    void add(DistinctCounter other) {
        if (other.limit < limit) {
            rebuild(other.slots.length, other.limit);
        }
        for (long hash : other.slots) {
            if (hash != 0 && hash <= limit) {
                insert(hash);
            }
        }
    }

    boolean isExact() {
        return limit == Long.MAX_VALUE;
    }

    long estimate() {
        return (long) count << (Long.numberOfLeadingZeros(limit) - 1);
    }
}
