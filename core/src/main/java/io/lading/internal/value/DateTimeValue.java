package io.lading.internal.value;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.Year;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** The parts of a date, a time or both, as written. One object is filled again and again. */
public final class DateTimeValue {
    public static final int NANO_DIGITS = 9;
    public static final int MAX_STORED_DIGITS = 6;
    public static final int MAX_HOURS = 838;

    /** As on both servers, two digits name a year from 1970 to 2069. */
    public static final int FIRST_SHORT_YEAR = 1970;
    /** Past it, a two-digit year shows that its column may hold births of the century before. */
    public static final int LAST_PLAIN_SHORT_YEAR = 2039;

    public boolean hasDate;
    public int year;
    public int month;
    public int day;
    public boolean twoDigitYear;
    /** Whether a date such as 22/10/12 also exists if its year comes first. */
    public boolean yearMayComeFirst;
    /** The separator of a date such as 03/04/2024, whose parts are held as if the day came first; else 0. */
    public byte orderSeparator;

    public boolean hasTime;
    public boolean negative;
    public int hour;
    public int minute;
    public int second;
    public int nano;
    /** Whether seconds, AM or PM, or a pattern show that the first number counts hours. */
    public boolean countsHours;

    public int hourDigits;
    public int writtenFractionDigits;
    /** The fraction's digits without trailing zeros; there can be more than {@link #nano} keeps. */
    public int neededFractionDigits;

    public @Nullable ZoneId zone;

    public void clear() {
        hasDate = false;
        twoDigitYear = false;
        yearMayComeFirst = false;
        orderSeparator = 0;
        hasTime = false;
        negative = false;
        hour = 0;
        minute = 0;
        second = 0;
        nano = 0;
        countsHours = false;
        writtenFractionDigits = 0;
        neededFractionDigits = 0;
        zone = null;
    }

    /** As the servers count, for whom year 0 is no leap year. */
    public static boolean isDate(int year, int month, int day) {
        return month >= 1
                && month <= 12
                && day >= 1
                && (day <= 28 || day <= Month.of(month).length(year != 0 && Year.isLeap(year)));
    }

    /** The date in the zone that is furthest ahead. */
    public static LocalDate latestToday() {
        return LocalDate.now(ZoneOffset.ofHours(14));
    }

    /** Whether the date exists and comes after another. */
    public static boolean isAfter(int year, int month, int day, LocalDate other) {
        return isDate(year, month, day) && LocalDate.of(year, month, day).isAfter(other);
    }

    public boolean dateExists() {
        return isDate(year, month, day);
    }

    public boolean swappedDateExists() {
        return isDate(year, /* month= */ day, /* day= */ month);
    }

    public void swapDayAndMonth() {
        int first = day;
        day = month;
        month = first;
    }

    /** Whether the time is on the clock or, without a date, a duration. */
    public boolean timeExists() {
        return minute < 60 && second < 60 && (hour < 24 || !hasDate);
    }

    public boolean isMidnight() {
        return hour == 0 && minute == 0 && second == 0 && neededFractionDigits == 0;
    }

    /** The nanoseconds at so many digits, with halves rounded up; it can be a whole second. */
    public int roundedNano(int digits) {
        int unit = 1;
        for (int i = digits; i < NANO_DIGITS; i++) {
            unit *= 10;
        }
        return (nano + unit / 2) / unit * unit;
    }

    public LocalDateTime toWholeSecond() {
        return LocalDateTime.of(year, month, day, hour, minute, second);
    }
}
