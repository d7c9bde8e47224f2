package io.lading.internal.value;

import io.lading.Message;
import io.lading.Option;
import java.io.Serializable;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** A column's dates and times. */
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
        given = pattern == null ? DayOrder.UNSURVEYED : pattern.order();
    }

    boolean hasPattern() {
        return pattern != null;
    }

    /** Says whether the value is a date or a time. */
    boolean add(byte[] bytes, int from, int to, boolean typed) {
        DateTimeValue moment = scanner.moment;
        if (pattern != null && !typed && pattern.read(bytes, from, to, moment)) {
            fittingPattern++;
        } else if ((pattern != null && !typed && pattern.contradictsIso())
                || !scanner.scan(bytes, from, to)
                || !moment.timeExists()) {
            return false;
        }
        if (!moment.hasDate) {
            addTime(moment, typed);
        } else if (!addDate(moment)) {
            return false;
        }
        writtenFractionDigits = Math.max(writtenFractionDigits, moment.writtenFractionDigits);
        neededFractionDigits = Math.max(neededFractionDigits, moment.neededFractionDigits);
        return true;
    }

    private boolean addDate(DateTimeValue moment) {
        boolean asWritten = moment.dateExists();
        if (moment.orderSeparator != 0) {
            asWritten &= given != DayOrder.MONTH_FIRST;
            boolean swapped = given != DayOrder.DAY_FIRST && moment.swappedDateExists();
            if (!asWritten && !swapped) {
                return false;
            }
            dayFirst |= !swapped;
            monthFirst |= !asWritten;
            ambiguous |= asWritten && swapped && moment.day != moment.month;
            separator = Math.max(separator, moment.orderSeparator);
            yearComesLast |= !moment.yearMayComeFirst;
        } else if (!asWritten) {
            return false;
        }
        dates++;
        twoDigitYear |= moment.twoDigitYear;
        doubtfulCentury |= moment.twoDigitYear && moment.year > DateTimeValue.LAST_PLAIN_SHORT_YEAR;
        if (moment.twoDigitYear) {
            boolean future = DateTimeValue.isAfter(moment.year, moment.month, moment.day, today);
            futureAsWritten |= future;
            futureWithMonthFirst |= moment.orderSeparator == 0
                    ? future
                    : DateTimeValue.isAfter(moment.year, /* month= */ moment.day, /* day= */ moment.month, today);
        }
        timeOfDay |= moment.hasTime;
        if (moment.zone != null) {
            zoned = true;
            boolean atCalendarsEnd =
                    moment.year == 0 || (moment.year == 9999 && moment.month == 12 && moment.day == 31);
            unstorable |= (atCalendarsEnd && !moment.zone.equals(storedZone))
                    || (!(moment.zone instanceof ZoneOffset) && isUnclearInRegion(moment));
        }
        return true;
    }

    private static boolean isUnclearInRegion(DateTimeValue moment) {
        return moment.zone != null
                && moment.zone
                                .getRules()
                                .getValidOffsets(moment.toWholeSecond())
                                .size()
                        != 1;
    }

    private void addTime(DateTimeValue moment, boolean typed) {
        times++;
        unstorable |= moment.zone != null
                || moment.hour > DateTimeValue.MOST_HOURS
                || (moment.hour == DateTimeValue.MOST_HOURS
                        && moment.minute == 59
                        && moment.second == 59
                        && moment.nano > 0);
        clockLike |= typed || moment.plainlyHours || moment.hourDigits == 2;
        offTheClock |= !moment.plainlyHours && (moment.hour > 23 || moment.negative);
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
        if (given != DayOrder.UNSURVEYED) {
            return given;
        }
        return dayFirst == monthFirst ? DayOrder.UNDECIDED : dayFirst ? DayOrder.DAY_FIRST : DayOrder.MONTH_FIRST;
    }

    /** The pattern for the order that the column chose, or null. */
    @Nullable
    String decidedPattern() {
        if (given != DayOrder.UNSURVEYED || order() == DayOrder.UNDECIDED || !yearComesLast) {
            return null;
        }
        return (dayFirst ? "dd/MM/uuuu" : "MM/dd/uuuu").replace('/', (char) separator);
    }

    boolean readsShortYears() {
        return twoDigitYear && !shortYearMayComeFirst() && !doubtfulCentury;
    }

    boolean shortYearMayComeFirst() {
        return separator != 0 && !yearComesLast && given == DayOrder.UNSURVEYED;
    }

    boolean hasDoubtfulCentury() {
        return doubtfulCentury;
    }

    /** Why no date or time type suits them, or null. */
    @Nullable
    Message obstacle(String column) {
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
        if (neededFractionDigits > DateTimeValue.MOST_STORED_DIGITS) {
            return Message.of("the server keeps no more than 6 decimal places of a second");
        }
        if (times > 0 && (offTheClock || !clockLike)) {
            return Message.of("values like 3:45 need not be hours and minutes; ", Option.TYPE, " makes them a TIME");
        }
        return unstorable ? Message.of("no date or time type holds all its values") : null;
    }

    String type() {
        int digits = Math.min(writtenFractionDigits, DateTimeValue.MOST_STORED_DIGITS);
        String fraction = digits == 0 ? "" : "(" + digits + ")";
        return times > 0 ? "time" + fraction : timeOfDay ? "datetime" + fraction : "date";
    }
}
