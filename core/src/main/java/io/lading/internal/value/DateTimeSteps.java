package io.lading.internal.value;

import io.lading.Message;
import io.lading.Option;
import io.lading.internal.job.ValueSettings;
import io.lading.internal.value.ColumnCodec.Outcome;
import io.lading.internal.value.Conversion.Step;
import io.lading.spi.CellKind;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** The steps of {@code --convert} that make and shorten dates and times. */
final class DateTimeSteps {
    private static final long DAY_SECONDS = 86_400;
    private static final long SECOND_NANOS = 1_000_000_000;
    private static final long FIRST_SECOND = LocalDateTime.of(1, 1, 1, 0, 0).toEpochSecond(ZoneOffset.UTC);
    private static final long END_SECOND = LocalDateTime.of(10_000, 1, 1, 0, 0).toEpochSecond(ZoneOffset.UTC);
    private static final int MOST_DIGITS = 18;

    private final @Nullable DatePattern pattern;
    private final ZoneId zone;

    DateTimeSteps(String column, ValueSettings settings) {
        pattern = DatePattern.given(column, settings);
        zone = settings.timeZone();
    }

    static Step epoch(String unit) {
        boolean days = unit.equals("days");
        long perSecond = days ? 1 : perSecond("epoch:", unit);
        long unitSeconds = days ? DAY_SECONDS : 1;
        return cell -> {
            if (isCount(cell)) {
                long count = count(cell);
                long whole = Math.floorDiv(count, perSecond);
                if (whole < FIRST_SECOND / unitSeconds || whole >= END_SECOND / unitSeconds) {
                    throw new BadValueException(
                            "As " + unit + " since 1970, the value lies outside the years 1 to 9999.",
                            "Correct the value.");
                }
                DateTimeValue moment = fill(cell, whole * unitSeconds, Math.floorMod(count, perSecond), perSecond);
                moment.hasDate = true;
                moment.hasTime = !days;
                moment.zone = days ? null : ZoneOffset.UTC;
                write(moment, cell);
            }
        };
    }

    static Step clock(String unit) {
        long perSecond = perSecond("clock:", unit);
        return cell -> {
            if (isCount(cell)) {
                long count = count(cell);
                if (count < 0 || count >= DAY_SECONDS * perSecond) {
                    throw new BadValueException(
                            "As " + unit + " since midnight, the value is no time of day.", "Correct the value.");
                }
                DateTimeValue moment = fill(cell, count / perSecond, count % perSecond, perSecond);
                moment.hasTime = true;
                write(moment, cell);
            }
        };
    }

    /** Writes a date's final two-digit year with four. */
    static Step yearsFrom(String firstYear) {
        if (!firstYear.matches("[1-8]\\d{3}")) {
            throw Conversion.wrong("years-from:" + firstYear, "a year after years-from, as in years-from:1930");
        }
        int first = Integer.parseInt(firstYear);
        return cell -> {
            DateTimeScanner scanner = cell.moments;
            if (cell.isText() && scanner.scan(cell.bytes, cell.from, cell.to) && scanner.moment.twoDigitYear) {
                WireBuffer out = cell.blank();
                out.append(cell.bytes, cell.from, scanner.shortYearAt);
                Bytes.appendDigits(first + Math.floorMod(scanner.moment.year - first, 100), 4, out);
                out.append(cell.bytes, scanner.shortYearAt + 2, cell.to);
                cell.hold(cell.kind, out);
            }
        };
    }

    /** The two ways to settle a column's century, as a clause. */
    static Message centuryRemedy(String column) {
        int year = DateTimeValue.latestToday().getYear();
        return Message.of(
                "give ",
                Conversion.asOptions(column, "years-from:" + (year - 99)),
                " to read years up to " + year + ", or ",
                Conversion.asOptions(column, "years-from:" + DateTimeValue.FIRST_SHORT_YEAR),
                " to read them up to 2069");
    }

    void day(ConvertedCell cell) throws BadValueException {
        DateTimeValue moment = read(cell, true, zone);
        cell.outcome = moment.isMidnight() ? cell.outcome : Outcome.SHORTENED;
        moment.hasTime = false;
        moment.zone = null;
        write(moment, cell);
    }

    void second(ConvertedCell cell) throws BadValueException {
        DateTimeValue moment = read(cell, false, ZoneOffset.UTC);
        cell.outcome = moment.neededFractionDigits == 0 ? cell.outcome : Outcome.SHORTENED;
        moment.hasTime = true;
        moment.nano = 0;
        write(moment, cell);
    }

    void year(ConvertedCell cell) throws BadValueException {
        if (cell.to - cell.from > 4) {
            WireBuffer out = cell.blank();
            Bytes.appendDigits(read(cell, true, zone).year, 4, out);
            cell.hold(CellKind.NUMBER, out);
            cell.outcome = Outcome.SHORTENED;
        }
    }

    /** @param shownIn where a time that names its zone is moved to */
    private DateTimeValue read(ConvertedCell cell, boolean needsDate, ZoneId shownIn) throws BadValueException {
        DateTimeValue moment = cell.moments.moment;
        DatePattern used = cell.kind == CellKind.TEMPORAL ? null : pattern;
        boolean known = (used != null && used.read(cell.bytes, cell.from, cell.to, moment))
                || ((used == null || !used.contradictsIso()) && cell.moments.scan(cell.bytes, cell.from, cell.to));
        boolean whole = moment.hasDate
                ? moment.orderSeparator == 0 && !moment.twoDigitYear && moment.dateExists()
                : !needsDate && !moment.negative && moment.hour < 24 && moment.zone == null;
        if (!known || !whole || !moment.timeExists()) {
            throw new BadValueException(
                    Message.of(
                            "The value is no date that exists and fits ",
                            used == null ? Message.of("yyyy-MM-dd.") : Message.of(Option.DATE_FORMAT, ".")),
                    Message.of("Correct the value, or its format."));
        }
        if (moment.zone != null) {
            LocalDateTime moved = moment.toWholeSecond()
                    .atZone(moment.zone)
                    .withZoneSameInstant(shownIn)
                    .toLocalDateTime();
            set(moment, moved);
        }
        return moment;
    }

    private static long perSecond(String step, String unit) {
        return switch (unit) {
            case "seconds" -> 1;
            case "millis" -> 1_000;
            case "micros" -> 1_000_000;
            default -> throw Conversion.wrong(step + unit, "the unit seconds, millis or micros, or days after epoch");
        };
    }

    /** Anything else, such as ISO text, is left to the column. */
    private static boolean isCount(ConvertedCell cell) {
        int start = cell.bytes[cell.from] == '-' ? cell.from + 1 : cell.from;
        return start < cell.to && Bytes.skipDigits(cell.bytes, start, cell.to) == cell.to;
    }

    /** A count of too many digits comes out past every range. */
    private static long count(ConvertedCell cell) {
        boolean negative = cell.bytes[cell.from] == '-';
        int start = negative ? cell.from + 1 : cell.from;
        long count = 0;
        for (int i = start; i < cell.to; i++) {
            count = i - start < MOST_DIGITS ? count * 10 + (cell.bytes[i] - '0') : Long.MAX_VALUE;
        }
        return negative ? -count : count;
    }

    private static DateTimeValue fill(ConvertedCell cell, long seconds, long parts, long perSecond) {
        DateTimeValue moment = cell.moments.moment;
        moment.clear();
        set(moment, LocalDateTime.ofEpochSecond(seconds, 0, ZoneOffset.UTC));
        moment.nano = (int) (parts * (SECOND_NANOS / perSecond));
        return moment;
    }

    private static void set(DateTimeValue moment, LocalDateTime time) {
        moment.year = time.getYear();
        moment.month = time.getMonthValue();
        moment.day = time.getDayOfMonth();
        moment.hour = time.getHour();
        moment.minute = time.getMinute();
        moment.second = time.getSecond();
    }

    /** A moment that has a zone is in UTC by now. */
    private static void write(DateTimeValue moment, ConvertedCell cell) throws BadValueException {
        WireBuffer out = cell.blank();
        if (moment.hasDate) {
            if (moment.year < 0 || moment.year > 9999) {
                throw new BadValueException("The value falls outside the years 0 to 9999.", "Correct the value.");
            }
            Bytes.appendDigits(moment.year, 4, out);
            appendPart('-', moment.month, 2, out);
            appendPart('-', moment.day, 2, out);
        }
        if (moment.hasTime) {
            if (moment.hasDate) {
                out.append((byte) ' ');
            }
            Bytes.appendDigits(moment.hour, 2, out);
            appendPart(':', moment.minute, 2, out);
            appendPart(':', moment.second, 2, out);
            if (moment.nano != 0) {
                appendPart('.', moment.nano / 1000, DateTimeValue.MOST_STORED_DIGITS, out);
            }
        }
        if (moment.zone != null) {
            out.append((byte) 'Z');
        }
        cell.hold(CellKind.TEMPORAL, out);
    }

    private static void appendPart(char separator, int value, int digits, WireBuffer out) {
        out.append((byte) separator);
        Bytes.appendDigits(value, digits, out);
    }
}
