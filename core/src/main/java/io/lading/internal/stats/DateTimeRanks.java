package io.lading.internal.stats;

import static io.lading.internal.value.WireTimes.DATE_LENGTH;
import static io.lading.internal.value.WireTimes.DATE_TIME_LENGTH;
import static io.lading.internal.value.WireTimes.MICROS_IN_SECOND;
import static io.lading.internal.value.WireTimes.micros;
import static io.lading.internal.value.WireTimes.pair;

import io.lading.internal.value.LongScan;
import java.time.LocalDate;

/** Orders dates and times in the wire form. */
final class DateTimeRanks {
    static final int SECONDS_IN_DAY = 86_400;

    private static final int MINUTE_LENGTH = 16;

    private DateTimeRanks() {}

    /** The digits of a date, and of its time up to the minute. */
    static long rank(byte[] wire, int from, int to) {
        long dayAndTime = LongScan.at(wire, from + 8) & LongScan.mask(Math.min(to - from, MINUTE_LENGTH) - 8);
        return LongScan.nibbles(LongScan.at(wire, from)) << 28
                ^ LongScan.nibbles(dayAndTime)
                ^ (long) ('-' & 0x0F) << 28;
    }

    /** The seconds and their fraction, in which zeros at the end add nothing. */
    static long rest(byte[] wire, int from, int to) {
        int count = to - from - DATE_TIME_LENGTH - 1;
        long fraction = count > 0 ? LongScan.at(wire, to - count) & LongScan.mask(count) & LongScan.LOW_NIBBLES : 0;
        return to - from == DATE_LENGTH ? 0 : fraction << 8 | pair(wire, from + MINUTE_LENGTH + 1);
    }

    /** Seconds since 1970. A month or day of zero counts as the first. */
    static long epochSecond(byte[] wire, int from, int to) {
        int year = pair(wire, from) * 100 + pair(wire, from + 2);
        long day = LocalDate.of(year, Math.max(1, pair(wire, from + 5)), 1).toEpochDay()
                + Math.max(0, pair(wire, from + 8) - 1);
        return day * SECONDS_IN_DAY
                + (to - from == DATE_LENGTH ? 0 : micros(wire, from + DATE_LENGTH + 1, to) / MICROS_IN_SECOND);
    }
}
