package io.lading.internal.stats;

import io.lading.internal.value.LongScan;

/**
 * Orders numbers in the wire form, however they are spelled: {@code 007}, {@code 7.00} and {@code 0.7E1} are one. A
 * rank is a sign, the count of digits before the point, and the first significant digits, four bits each.
 */
final class NumberRanks {
    static final int RANK_DIGITS = 13;

    private static final int DIGIT_BITS = 4 * RANK_DIGITS;

    /** Keeps the least exponent of a DOUBLE above zero. */
    private static final int BIAS = 400;

    private NumberRanks() {}

    /** A quicker rank for whole numbers: eight digits as they stand, or more without their last three bits. */
    static long integerRank(byte[] wire, int from, int to) {
        if (to - from <= Long.BYTES && wire[from] != '-') {
            return Long.reverseBytes(LongScan.at(wire, from) << -((to - from) << 3)) & LongScan.LOW_NIBBLES;
        }
        int first = Math.min(to - 1, firstSignificant(wire, from, to));
        long size =
                to - first <= Long.BYTES ? integerRank(wire, first, to) : (1L << 60) + (parse(wire, first, to) >>> 3);
        return wire[from] == '-' ? -size : size;
    }

    private static long parse(byte[] wire, int from, int to) {
        long size = 0;
        for (int i = from; i < to; i++) {
            size = size * 10 + wire[i] - '0';
        }
        return size;
    }

    static long rank(byte[] wire, int from, int to) {
        int negative = wire[from] == '-' ? 1 : 0;
        int start = from + negative;
        long word = LongScan.at(wire, start) & LongScan.mask(to - start);
        boolean hasLetter = (word & 0x40 * LongScan.ONES) != 0;
        long size = to - start > Long.BYTES || hasLetter ? longSize(wire, start, to) : shortSize(word);
        return (size ^ -negative) + negative;
    }

    private static long shortSize(long word) {
        // Digits have this bit. The point lacks it, as do the zeros past the end.
        long others = ~word & 0x10 * LongScan.ONES;
        long whole = (Long.lowestOneBit(others) >>> 4) - 1;
        long digits = ((word & whole) | (word >>> 8 & ~whole)) & LongScan.LOW_NIBBLES;
        int zeros = Long.numberOfTrailingZeros(digits) >>> 3;
        int exponent = (Long.numberOfTrailingZeros(others) >>> 3) - zeros + BIAS;
        return digits == 0
                ? 0
                : (long) exponent << DIGIT_BITS | LongScan.nibbles(digits >>> (zeros << 3)) << (DIGIT_BITS - 32);
    }

    private static long longSize(byte[] wire, int start, int to) {
        int first = firstSignificant(wire, start, to);
        int point = start;
        while (point < first && wire[point] != '.') {
            point++;
        }
        boolean isFraction = point < first;
        long digits = 0;
        int shift = DIGIT_BITS;
        int end = first;
        for (point = isFraction ? point : -1; end < to && wire[end] <= '9'; end++) {
            if (wire[end] == '.') {
                point = end;
            } else if (shift > 0) {
                shift -= 4;
                digits |= (wire[end] & 0x0FL) << shift;
            }
        }
        int exponent = (point < 0 ? end : point) - first + (isFraction ? 1 : 0) + power(wire, end, to);
        return digits == 0 ? 0 : (long) (exponent + BIAS) << DIGIT_BITS | digits;
    }

    private static int power(byte[] wire, int letter, int to) {
        int power = 0;
        for (int i = letter + 1; i < to; i++) {
            power = wire[i] < '0' ? power : power * 10 + wire[i] - '0';
        }
        return letter + 1 < to && wire[letter + 1] == '-' ? -power : power;
    }

    private static int firstSignificant(byte[] wire, int from, int to) {
        int first = from;
        while (first < to && wire[first] <= '0') {
            first++;
        }
        return first;
    }

    /** Hashes the digits that the rank leaves out. Zeros add nothing. */
    static long rest(byte[] wire, int from, int to) {
        if (to - from <= RANK_DIGITS) {
            return 0;
        }
        long rest = 0;
        int place = 0;
        for (int i = firstSignificant(wire, from, to); i < to && wire[i] <= '9'; i++) {
            if (wire[i] != '.' && place++ >= RANK_DIGITS && wire[i] != '0') {
                rest = WordHashes.absorb(rest, place << 8 | wire[i]);
            }
        }
        return rest;
    }

    /** Compares two numbers of one rank. */
    static int compare(byte[] left, int leftFrom, int leftTo, byte[] right, int rightFrom, int rightTo) {
        int leftAt = firstSignificant(left, leftFrom, leftTo);
        int rightAt = firstSignificant(right, rightFrom, rightTo);
        while (true) {
            leftAt += leftAt < leftTo && left[leftAt] == '.' ? 1 : 0;
            rightAt += rightAt < rightTo && right[rightAt] == '.' ? 1 : 0;
            boolean leftHasMore = leftAt < leftTo && left[leftAt] <= '9';
            boolean rightHasMore = rightAt < rightTo && right[rightAt] <= '9';
            int difference = (leftHasMore ? left[leftAt++] : '0') - (rightHasMore ? right[rightAt++] : '0');
            if (difference != 0 || !(leftHasMore || rightHasMore)) {
                return left[leftFrom] == '-' ? -difference : difference;
            }
        }
    }

    /** A rank's digits as a signed whole number. */
    static long digits(long rank) {
        long size = Math.abs(rank);
        long digits = 0;
        for (int shift = DIGIT_BITS - 4; shift >= 0; shift -= 4) {
            digits = digits * 10 + (size >>> shift & 0x0F);
        }
        return rank < 0 ? -digits : digits;
    }

    /** What a FLOAT column stores, in which many spellings fall together. */
    static float nearestFloat(long rank) {
        return rank == 0 ? 0 : (float) (digits(rank) * Math.pow(10, lastPlace(rank)));
    }

    /** The power of ten that the last of those digits counts. */
    static int lastPlace(long rank) {
        return (int) (Math.abs(rank) >>> DIGIT_BITS) - BIAS - RANK_DIGITS;
    }
}
