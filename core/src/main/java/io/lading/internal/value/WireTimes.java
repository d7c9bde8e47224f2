package io.lading.internal.value;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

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

    /** A TIMESTAMP's whole second; null for NULL and the zero date. */
    public static @Nullable Instant instant(byte[] wire, int at) {
        return wire[at] == '\\' || wire[at] == '0' ? null : dateTime(wire, at).toInstant(ZoneOffset.UTC);
    }

    public static LocalDateTime dateTime(byte[] wire, int at) {
        return LocalDateTime.of(
                pair(wire, at) * 100 + pair(wire, at + 2),
                pair(wire, at + 5),
                pair(wire, at + 8),
                pair(wire, at + 11),
                pair(wire, at + 14),
                pair(wire, at + 17));
    }

    /** Writes over a date and time, and leaves its fraction. */
    public static void put(LocalDateTime time, byte[] wire, int at) {
        putPair(time.getYear() / 100, wire, at);
        putPair(time.getYear() % 100, wire, at + 2);
        putPair(time.getMonthValue(), wire, at + 5);
        putPair(time.getDayOfMonth(), wire, at + 8);
        putPair(time.getHour(), wire, at + 11);
        putPair(time.getMinute(), wire, at + 14);
        putPair(time.getSecond(), wire, at + 17);
    }

    private static void putPair(int number, byte[] wire, int at) {
        wire[at] = (byte) ('0' + number / 10);
        wire[at + 1] = (byte) ('0' + number % 10);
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
    public static int fractionMicros(byte[] wire, int point, int to) {
        int micros = 0;
        for (int i = point + 1; i <= point + DateTimeValue.MAX_STORED_DIGITS; i++) {
            micros = micros * 10 + (i < to ? wire[i] - '0' : 0);
        }
        return micros;
    }
}
