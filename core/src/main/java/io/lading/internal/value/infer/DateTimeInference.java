package io.lading.internal.value.infer;

import io.lading.Message;
import io.lading.Option;
import io.lading.internal.value.DatePattern;
import io.lading.internal.value.DateTimeScanner;
import io.lading.internal.value.DateTimeValue;
import io.lading.internal.value.DayOrder;
import io.lading.internal.value.convert.DateTimeSteps;
import java.io.Serializable;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** Infers the type and the day order of a column's dates and times. */
final class DateTimeInference implements Serializable {
    private static final long serialVersionUID = 1L;

    private final transient @Nullable DatePattern pattern;
    private final ZoneId storedZone;
    private final DayOrder given;
    private final LocalDate today = DateTimeValue.latestToday();
    private final transient DateTimeScanner scanner = new DateTimeScanner();
    private long dates;
    private long times;
    private long fittingPattern;
    private boolean timeOfDay;
    private boolean zoned;
    private boolean dayFirst;
    private boolean monthFirst;
    private boolean ambiguous;
    private int separator;
    private int writtenFractionDigits;
    private int neededFractionDigits;
    private boolean twoDigitYear;
    private boolean doubtfulCentury;
    private boolean yearComesLast;

    // Whether a date with a two-digit year lies in the future, as written and with the month first.
    private boolean futureAsWritten;
    private boolean futureWithMonthFirst;

    private boolean unstorable;
    /** Whether a value shows that these are hours and minutes, rather than minutes and seconds, or scores. */
    private boolean clockLike;

    private boolean offTheClock;

    DateTimeInference(@Nullable DatePattern pattern, ZoneId storedZone) {
        this.storedZone = storedZone.normalized();
        this.pattern = pattern;
        given = pattern == null ? DayOrder.NOT_INFERRED : pattern.order();
    }

    boolean hasPattern() {
        return pattern != null;
    }

    /** Says whether the value is a date or a time. */
    boolean add(byte[] bytes, int from, int to, boolean typed) {
        DateTimeValue dateTime = scanner.dateTime;
        if (pattern != null && !typed && pattern.read(bytes, from, to, dateTime)) {
            fittingPattern++;
        } else if ((pattern != null && !typed && pattern.contradictsIso())
                || !scanner.scan(bytes, from, to)
                || !dateTime.timeExists()) {
            return false;
        }
        if (!dateTime.hasDate) {
            addTime(dateTime, typed);
        } else if (!addDate(dateTime)) {
            return false;
        }
        writtenFractionDigits = Math.max(writtenFractionDigits, dateTime.writtenFractionDigits);
        neededFractionDigits = Math.max(neededFractionDigits, dateTime.neededFractionDigits);
        return true;
    }

    private boolean addDate(DateTimeValue dateTime) {
        boolean asWritten = dateTime.dateExists();
        if (dateTime.orderSeparator != 0) {
            asWritten &= given != DayOrder.MONTH_FIRST;
            boolean swapped = given != DayOrder.DAY_FIRST && dateTime.swappedDateExists();
            if (!asWritten && !swapped) {
                return false;
            }
            dayFirst |= !swapped;
            monthFirst |= !asWritten;
            ambiguous |= asWritten && swapped && dateTime.day != dateTime.month;
            separator = Math.max(separator, dateTime.orderSeparator);
            yearComesLast |= !dateTime.yearMayComeFirst;
        } else if (!asWritten) {
            return false;
        }
        dates++;
        twoDigitYear |= dateTime.twoDigitYear;
        doubtfulCentury |= dateTime.twoDigitYear && dateTime.year > DateTimeValue.LAST_PLAIN_SHORT_YEAR;
        if (dateTime.twoDigitYear) {
            boolean future = DateTimeValue.isAfter(dateTime.year, dateTime.month, dateTime.day, today);
            futureAsWritten |= future;
            futureWithMonthFirst |= dateTime.orderSeparator == 0
                    ? future
                    : DateTimeValue.isAfter(dateTime.year, /* month= */ dateTime.day, /* day= */ dateTime.month, today);
        }
        timeOfDay |= dateTime.hasTime;
        if (dateTime.zone != null) {
            zoned = true;
            boolean atCalendarsEnd =
                    dateTime.year == 0 || (dateTime.year == 9999 && dateTime.month == 12 && dateTime.day == 31);
            unstorable |= (atCalendarsEnd && !dateTime.zone.equals(storedZone))
                    || (!(dateTime.zone instanceof ZoneOffset) && isUnclearInRegion(dateTime));
        }
        return true;
    }

    private static boolean isUnclearInRegion(DateTimeValue dateTime) {
        return dateTime.zone != null
                && dateTime.zone
                                .getRules()
                                .getValidOffsets(dateTime.toWholeSecond())
                                .size()
                        != 1;
    }

    private void addTime(DateTimeValue dateTime, boolean typed) {
        times++;
        unstorable |= dateTime.zone != null
                || dateTime.hour > DateTimeValue.MAX_HOURS
                || (dateTime.hour == DateTimeValue.MAX_HOURS
                        && dateTime.minute == 59
                        && dateTime.second == 59
                        && dateTime.nano > 0);
        clockLike |= typed || dateTime.countsHours || dateTime.hourDigits == 2;
        offTheClock |= !dateTime.countsHours && (dateTime.hour > 23 || dateTime.negative);
    }

    void merge(DateTimeInference other) {
        dates += other.dates;
        times += other.times;
        fittingPattern += other.fittingPattern;
        timeOfDay |= other.timeOfDay;
        zoned |= other.zoned;
        dayFirst |= other.dayFirst;
        monthFirst |= other.monthFirst;
        ambiguous |= other.ambiguous;
        separator = Math.max(separator, other.separator);
        writtenFractionDigits = Math.max(writtenFractionDigits, other.writtenFractionDigits);
        neededFractionDigits = Math.max(neededFractionDigits, other.neededFractionDigits);
        twoDigitYear |= other.twoDigitYear;
        doubtfulCentury |= other.doubtfulCentury;
        yearComesLast |= other.yearComesLast;
        futureAsWritten |= other.futureAsWritten;
        futureWithMonthFirst |= other.futureWithMonthFirst;
        unstorable |= other.unstorable;
        clockLike |= other.clockLike;
        offTheClock |= other.offTheClock;
    }

    long count() {
        return dates + times;
    }

    boolean anyFitsPattern() {
        return fittingPattern > 0;
    }

    boolean isZoned() {
        return zoned;
    }

    DayOrder order() {
        if (given != DayOrder.NOT_INFERRED) {
            return given;
        }
        return dayFirst == monthFirst ? DayOrder.UNDECIDED : dayFirst ? DayOrder.DAY_FIRST : DayOrder.MONTH_FIRST;
    }

    /** The pattern for the order that the column chose, or null. */
    @Nullable
    String decidedPattern() {
        if (given != DayOrder.NOT_INFERRED || order() == DayOrder.UNDECIDED || !yearComesLast) {
            return null;
        }
        return (dayFirst ? "dd/MM/uuuu" : "MM/dd/uuuu").replace('/', (char) separator);
    }

    boolean readsShortYears() {
        return twoDigitYear && !shortYearMayComeFirst() && !doubtfulCentury;
    }

    boolean shortYearMayComeFirst() {
        return separator != 0 && !yearComesLast && given == DayOrder.NOT_INFERRED;
    }

    boolean hasDoubtfulCentury() {
        return doubtfulCentury;
    }

    /** Why no date or time type suits them, or null. */
    @Nullable
    Message whyStaysText(String column) {
        if (dates > 0 && times > 0) {
            return Message.of("it mixes dates with times of day");
        }
        if (shortYearMayComeFirst()) {
            return Message.of(
                    "its years have two digits, and it does not show whether the year comes first or last; a ",
                    Option.DATE_FORMAT,
                    " with yy settles it");
        }
        if (doubtfulCentury || (order() == DayOrder.MONTH_FIRST ? futureWithMonthFirst : futureAsWritten)) {
            return Message.of(
                    "its years have two digits, and some can be of either century; ",
                    DateTimeSteps.centuryRemedy(column));
        }
        if (dayFirst && monthFirst) {
            return Message.of("some dates have the day first and some the month");
        }
        if (ambiguous && order() == DayOrder.UNDECIDED) {
            return Message.of("the day or the month can come first; ", Option.DATE_FORMAT, " settles it");
        }
        if (neededFractionDigits > DateTimeValue.MAX_STORED_DIGITS) {
            return Message.of("the server keeps no more than 6 decimal places of a second");
        }
        if (times > 0 && (offTheClock || !clockLike)) {
            return Message.of("values like 3:45 need not be hours and minutes; ", Option.TYPE, " makes them a TIME");
        }
        return unstorable ? Message.of("no date or time type holds all its values") : null;
    }

    String type() {
        int digits = Math.min(writtenFractionDigits, DateTimeValue.MAX_STORED_DIGITS);
        String fraction = digits == 0 ? "" : "(" + digits + ")";
        return times > 0 ? "time" + fraction : timeOfDay ? "datetime" + fraction : "date";
    }
}
