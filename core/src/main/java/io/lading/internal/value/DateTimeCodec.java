package io.lading.internal.value;

import static io.lading.internal.value.WireTimes.DATE_LENGTH;
import static io.lading.internal.value.WireTimes.DATE_TIME_LENGTH;
import static io.lading.internal.value.WireTimes.pair;

import io.lading.internal.input.CellKind;
import io.lading.internal.job.ValueSettings;
import io.lading.internal.server.Column;
import io.lading.internal.server.ServerZone;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import org.jspecify.annotations.Nullable;

/** DATE, DATETIME and TIMESTAMP. A TIMESTAMP travels in UTC, the others in {@code --time-zone}. */
final class DateTimeCodec extends TemporalCodec {

    private static final int LAST_YEAR = 9999;

    private final DayOrder order;
    private final boolean hasSurvey;
    private final @Nullable String shortYearObstacle;
    private final CalendarLimits limits;
    private final boolean dateOnly;
    private final boolean timestamp;
    /** Whether an ISO value can be copied, if its year is between the next two. */
    private final boolean copiesIso;

    private final int firstQuickYear;
    private final int lastQuickYear;

    /** Whether the wire form is in UTC, so that a final Z can simply go. */
    private final boolean inUtc;

    private final ServerZone serverZone;

    /** For a TIMESTAMP, the zone of times that name none; null if they need no shift. */
    private final @Nullable ZoneRules localRules;

    DateTimeCodec(
            Column column,
            ValueSettings settings,
            @Nullable ColumnSurvey survey,
            CalendarLimits limits,
            ServerZone serverZone) {
        super(column, settings);
        DayOrder surveyed = survey == null ? DayOrder.UNSURVEYED : survey.dayOrder();
        hasSurvey = survey != null;
        shortYearObstacle = survey == null ? null : survey.shortYearObstacle();
        this.limits = limits;
        order = pattern == null || pattern.order() == DayOrder.UNSURVEYED ? surveyed : pattern.order();
        dateOnly = column.type().name().equals("date");
        timestamp = column.type().name().equals("timestamp");
        this.serverZone = serverZone;
        boolean settingIsUtc = settings.timeZone().normalized().equals(ZoneOffset.UTC);
        inUtc = timestamp || settingIsUtc;
        boolean shifts = timestamp && !(settings.givenZone() == null ? serverZone.isUtc() : settingIsUtc);
        localRules = shifts ? settings.localRules(serverZone::rules) : null;
        copiesIso = pattern == null;
        firstQuickYear = timestamp ? 1971 : 1;
        lastQuickYear = timestamp ? 2037 : LAST_YEAR;
    }

    @Override
    Outcome encodeValue(CellKind kind, byte[] bytes, int from, int to, WireBuffer out) throws BadValueException {
        int end = inUtc && !dateOnly && bytes[to - 1] == 'Z' ? to - 1 : to;
        boolean plain = copiesIso
                && (dateOnly ? end - from == DATE_LENGTH : hasPlainTime(bytes, from, end))
                && isPlainDate(bytes, from);
        if (!plain) {
            return encodeSlowly(kind, bytes, from, to, out);
        }
        int at = out.length();
        out.append(bytes, from, end);
        if (!dateOnly) {
            out.bytes()[at + DATE_LENGTH] = ' ';
        }
        if (localRules != null && end == to) {
            LocalDateTime local = WireTimes.dateTime(out.bytes(), at);
            WireTimes.put(local.minusSeconds(localOffset(local, localRules).getTotalSeconds()), out.bytes(), at);
        }
        return Outcome.EXACT;
    }

    private boolean isPlainDate(byte[] bytes, int at) {
        if (!hasShape(Words.at(bytes, at), 0x2D30_302D_3030_3030L, 0xFF00_00FF_0000_0000L) // 0000-00-
                || !Bytes.isDigit(bytes[at + 8])
                || !Bytes.isDigit(bytes[at + 9])) {
            return false;
        }
        int year = pair(bytes, at) * 100 + pair(bytes, at + 2);
        return year >= firstQuickYear
                && year <= lastQuickYear
                && Moment.isDate(year, pair(bytes, at + 5), pair(bytes, at + 8));
    }

    private boolean hasPlainTime(byte[] bytes, int from, int to) {
        int point = from + DATE_TIME_LENGTH;
        boolean fractionFits = to == point
                || (to > point + 1
                        && to - point - 1 <= fractionDigits
                        && bytes[point] == '.'
                        && Bytes.skipDigits(bytes, point + 1, to) == to);
        return fractionFits
                && (bytes[from + DATE_LENGTH] == ' ' || bytes[from + DATE_LENGTH] == 'T')
                && isPlainClock(bytes, from + DATE_LENGTH + 1);
    }

    static boolean isPlainClock(byte[] bytes, int at) {
        return hasShape(Words.at(bytes, at), 0x3030_3A30_303A_3030L, 0x0000_FF00_00FF_0000L) // 00:00:00
                && pair(bytes, at) < 24
                && bytes[at + 3] < '6'
                && bytes[at + 6] < '6';
    }

    /** Whether eight bytes have a digit where the shape has a zero, and the shape's own bytes at its separators. */
    private static boolean hasShape(long word, long shape, long separators) {
        long digits = word ^ shape;
        return ((digits | (digits + 6 * Words.ONES)) & 0xF0F0_F0F0_F0F0_F0F0L) == 0 && (digits & separators) == 0;
    }

    private Outcome encodeSlowly(CellKind kind, byte[] bytes, int from, int to, WireBuffer out)
            throws BadValueException {
        Moment moment = read(kind, bytes, from, to);
        if (moment == null || !moment.hasDate) {
            throw new BadValueException(
                    pattern == null ? "The value is not a date." : "The value is not a date that fits --date-format.",
                    "Write it like 2024-01-31, describe it with --date-format, or name it with --null if it stands for"
                            + " NULL.");
        }
        if (moment.twoDigitYear && !hasSurvey) {
            throw new SurveyNeededException();
        }
        if (moment.twoDigitYear && shortYearObstacle != null) {
            throw new BadValueException(
                    "The year has two digits, and " + shortYearObstacle + ".",
                    "Write four, or give a --date-format with yy, such as d-MMM-yy, to read 1970 to 2069.");
        }
        if (!moment.timeExists()) {
            throw new BadValueException(
                    "The time of day does not exist: hours end at 23, and minutes and seconds at 59.",
                    "Correct the value.");
        }
        if (moment.orderSeparator != 0) {
            settleOrder(moment);
        }
        if (!moment.dateExists()) {
            appendWithZeros(moment, out);
            return Outcome.EXACT;
        }
        Outcome outcome = dateOnly ? Outcome.EXACT : checkFraction(moment);
        LocalDateTime stored = inWireZone(moment).plusNanos(dateOnly ? 0 : moment.roundedNano(fractionDigits));
        checkRange(stored, moment);
        appendDate(stored.getYear(), stored.getMonthValue(), stored.getDayOfMonth(), out);
        if (!dateOnly) {
            appendClock(stored.getHour(), stored.getMinute(), stored.getSecond(), stored.getNano(), out);
        }
        return outcome;
    }

    private void settleOrder(Moment moment) throws BadValueException {
        boolean dayFirst = moment.dateExists();
        boolean monthFirst = moment.swappedDateExists();
        if (!dayFirst && !monthFirst) {
            throw noSuchDate();
        }
        if (moment.day == moment.month) {
            return;
        }
        if (order == DayOrder.UNSURVEYED) {
            throw new SurveyNeededException();
        }
        if (order == DayOrder.UNDECIDED) {
            throw new BadValueException(
                    dayFirst && monthFirst
                            ? "The day or the month can come first, and the rest of the column does not say which."
                            : "Some of the column's dates have the day first, and some the month.",
                    "Name the order with --date-format, such as dd/MM/yyyy or MM/dd/yyyy.");
        }
        if (order == DayOrder.MONTH_FIRST) {
            moment.swapDayAndMonth();
        }
        if (!moment.dateExists()) {
            throw new BadValueException(
                    "With the " + (order == DayOrder.DAY_FIRST ? "day" : "month") + " first, the date does not exist.",
                    "Correct the value, or change --date-format.");
        }
    }

    private LocalDateTime inWireZone(Moment moment) throws BadValueException {
        LocalDateTime local = moment.toWholeSecond();
        if (moment.zone == null && !timestamp) {
            return local;
        }
        ZoneOffset offset = moment.zone != null
                ? onlyOffset(local, moment.zone)
                : localRules == null ? ZoneOffset.UTC : localOffset(local, localRules);
        return LocalDateTime.ofInstant(local.toInstant(offset), timestamp ? ZoneOffset.UTC : settings.timeZone());
    }

    /** In the server's own zone, a time that comes twice is the earlier, as for any client, and reads back as written. */
    private ZoneOffset localOffset(LocalDateTime local, ZoneRules rules) throws BadValueException {
        ZoneId given = settings.givenZone();
        if (given != null) {
            return onlyOffset(local, given);
        }
        ZoneOffsetTransition change = rules.getTransition(local);
        if (change != null && change.isGap()) {
            throw new BadValueException(
                    "As the clocks change in the server's time zone, " + serverZone.name() + ", this time is skipped.",
                    "If the input's times are in another zone, name it, as with --time-zone UTC.");
        }
        return rules.getOffset(local);
    }

    private static ZoneOffset onlyOffset(LocalDateTime local, ZoneId zone) throws BadValueException {
        ZoneOffsetTransition change = zone.getRules().getTransition(local);
        if (change != null) {
            throw new BadValueException(
                    "As the clocks change in " + zone + ", this time "
                            + (change.isGap() ? "is skipped." : "comes twice."),
                    "Add its offset, such as +01:00, or give another --time-zone.");
        }
        return zone.getRules().getOffset(local);
    }

    private void checkRange(LocalDateTime stored, Moment moment) throws BadValueException {
        if (dateOnly && (stored.toLocalTime().toSecondOfDay() != 0 || moment.neededFractionDigits > 0)) {
            throw new BadValueException(
                    "The value has a time of day" + (moment.zone == null ? "" : " in " + settings.timeZone())
                            + ", which DATE would drop.",
                    "Remove the time, or make the column a DATETIME.");
        }
        long seconds = stored.toEpochSecond(ZoneOffset.UTC);
        if (timestamp && (seconds < 1 || seconds > limits.lastTimestamp())) {
            throw new BadValueException(
                    "The value is outside the range of TIMESTAMP, 1970-01-01T00:00:01 to "
                            + LocalDateTime.ofEpochSecond(limits.lastTimestamp(), 0, ZoneOffset.UTC) + " UTC.",
                    "Make the column a DATETIME.");
        }
        if (stored.getYear() < 0
                || stored.getYear() > LAST_YEAR
                || !Moment.isDate(stored.getYear(), stored.getMonthValue(), stored.getDayOfMonth())) {
            throw new BadValueException(
                    "The value falls outside the server's calendar, which ends with the year 9999.",
                    "Correct the value, or load it into a text column.");
        }
    }

    /** Dates such as 0000-00-00 and 2023-00-10, which only some servers take, and nothing can shift or round. */
    private void appendWithZeros(Moment moment, WireBuffer out) throws BadValueException {
        if ((moment.month != 0 && moment.day != 0) || moment.month > 12 || moment.day > 31 || moment.zone != null) {
            throw noSuchDate();
        }
        boolean allZero = moment.year == 0 && moment.month == 0 && moment.day == 0 && moment.isMidnight();
        boolean taken = allZero ? limits.zeroDates() : limits.zerosInDates() && !timestamp;
        if (!taken || moment.neededFractionDigits > fractionDigits || (dateOnly && !moment.isMidnight())) {
            throw new BadValueException(
                    "The date has a zero for its month or day, which this column does not take.",
                    "Correct the value, or name it with --null if it stands for NULL.");
        }
        appendDate(moment.year, moment.month, moment.day, out);
        if (!dateOnly) {
            appendClock(moment.hour, moment.minute, moment.second, moment.nano, out);
        }
    }

    private static BadValueException noSuchDate() {
        return new BadValueException(
                "The date does not exist.", "Correct the value, or describe it with --date-format.");
    }

    private void appendDate(int year, int month, int day, WireBuffer out) {
        appendDigits(year, 4, out);
        out.append((byte) '-');
        appendDigits(month, 2, out);
        out.append((byte) '-');
        appendDigits(day, 2, out);
        if (!dateOnly) {
            out.append((byte) ' ');
        }
    }

    @Override
    public ServerZone serverZone() {
        return serverZone;
    }

    @Override
    public String readExpression(String columnSql) {
        return super.readExpression(serverZone.inUtc(columnSql));
    }

    @Override
    public boolean sortKey(byte[] wire, int from, int to, WireBuffer out) {
        long key = (pair(wire, from) * 100L + pair(wire, from + 2)) << 9
                | pair(wire, from + 5) << 5
                | pair(wire, from + 8);
        if (dateOnly) {
            Bytes.appendBigEndian(key, 3, out);
            return true;
        }
        key = key << 17 | pair(wire, from + 11) << 12 | pair(wire, from + 14) << 6 | pair(wire, from + 17);
        Bytes.appendBigEndian(key, 5, out);
        if (fractionDigits > 0) {
            Bytes.appendBigEndian(WireTimes.fractionMicros(wire, from + DATE_TIME_LENGTH, to), 3, out);
        }
        return true;
    }
}
