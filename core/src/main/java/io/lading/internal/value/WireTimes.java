package io.lading.internal.value;

/** Reads dates and times that are in the wire form, and so need no check. */
public final class WireTimes {
    public static final int DATE_LENGTH = "0000-00-00".length();
    public static final int DATE_TIME_LENGTH = "0000-00-00 00:00:00".length();
    public static final int MICROS_IN_SECOND = 1_000_000;

    private WireTimes() {}

    /** The number that two digits make. */
    public static int pair(byte[] wire, int at) {
        return wire[at] * 10 + wire[at + 1] - '0' * 11;
    }

    /** The microseconds of a time of day, or of a signed duration. */
    public static long micros(byte[] wire, int from, int to) {
        boolean negative = wire[from] == '-';
        int next = negative ? from + 1 : from;
        long hours = 0;
        while (wire[next] != ':') {
            hours = hours * 10 + wire[next++] - '0';
        }
        long seconds = (hours * 60 + pair(wire, next + 1)) * 60 + pair(wire, next + 4);
        long micros = seconds * MICROS_IN_SECOND + fractionMicros(wire, next + 6, to);
        return negative ? -micros : micros;
    }

    /** The microseconds of a fraction whose point, if it has one, is at {@code point}. */
    static int fractionMicros(byte[] wire, int point, int to) {
        int micros = 0;
        for (int i = point + 1; i <= point + Moment.MOST_STORED_DIGITS; i++) {
            micros = micros * 10 + (i < to ? wire[i] - '0' : 0);
        }
        return micros;
    }
}
