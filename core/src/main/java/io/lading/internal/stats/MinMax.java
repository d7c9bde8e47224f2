package io.lading.internal.stats;

import java.util.Arrays;

/** The least or the greatest value so far. It points into the rows until {@link #keep} is called. */
final class MinMax {
    /** Holds any number, and more of a text than is ever shown. */
    private static final int KEPT_BYTES = 512;

    private static final long BEYOND_ANY_RANK = 1L << 62;

    private final ValueOrder order;
    private final int direction;
    private byte[] kept = new byte[0];
    private byte[] wire = kept;
    private boolean borrowed;
    private int from;
    private int to;
    private long rank;
    private long hash;

    /** @param direction -1 for the least, 1 for the greatest */
    MinMax(ValueOrder order, int direction) {
        this.order = order;
        this.direction = direction;
        rank = -direction * BEYOND_ANY_RANK;
    }

    /** What a value's rank must reach to be worth an {@link #offer}. */
    long rank() {
        return rank;
    }

    void offer(byte[] otherWire, int otherFrom, int otherTo, long otherRank, long otherHash) {
        int comparison = otherRank != rank
                ? Long.compare(otherRank, rank)
                : otherHash == hash ? 0 : order.compare(otherWire, otherFrom, otherTo, wire, from, to);
        if (comparison * direction > 0) {
            wire = otherWire;
            from = otherFrom;
            to = otherTo;
            rank = otherRank;
            hash = otherHash;
            borrowed = true;
        }
    }

    void keep() {
        if (borrowed) {
            int length = TextRanks.cut(wire, from, to, KEPT_BYTES) - from;
            if (kept.length < length) {
                kept = new byte[length];
            }
            System.arraycopy(wire, from, kept, 0, length);
            wire = kept;
            from = 0;
            to = length;
            borrowed = false;
        }
    }

    void add(MinMax other) {
        offer(other.wire, other.from, other.to, other.rank, other.hash);
        keep();
    }

    byte[] value() {
        return Arrays.copyOfRange(wire, from, to);
    }
}
