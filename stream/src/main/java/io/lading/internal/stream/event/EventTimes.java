package io.lading.internal.stream.event;

import io.lading.Option;
import io.lading.spi.CellKind;
import io.lading.spi.DateTimeText;
import io.lading.spi.DateTimeText.Unit;
import io.lading.spi.ValueBuffer;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Debezium's dates and times, spelled in ISO 8601. Only a true instant keeps a zone, so nothing else is ever shifted. */
final class EventTimes {
    private static final long NANOS = 1_000_000_000;
    private static final long PICOSECONDS_IN_NANO = 1000;

    /** Any other member of a structured value could change its meaning. */
    private static final Set<String> MEMBERS =
            Set.of(("year month day hour minute second nanos picoseconds precision offsetSeconds zoneId specialValue"
                            + " years months days hours minutes seconds")
                    .split(" "));

    /**
     * PostgreSQL's infinite timestamps are sent as this many microseconds, or more, before or after 1970. In a column of
     * milliseconds they can be a thousandth of that, and in one of nanoseconds they are the limits of 64 bits.
     */
    private static final long INFINITE_MICROS = 9_223_372_036_825_200_000L;

    /** Its infinite dates overflow 32 bits, and in another way in a snapshot than in the log. */
    private static final Set<Long> INFINITE_DAYS =
            Set.of(-2_147_472_692L, -622_191_234L, -622_191_233L, (long) Integer.MAX_VALUE);

    private static final Set<Long> MINUS_INFINITE_DAYS =
            Set.of(-2_147_472_691L, -625_821_272L, (long) Integer.MIN_VALUE);

    /** No date that PostgreSQL or MySQL holds is this many days before 1970. */
    private static final long IMPOSSIBLE_DAYS = -3_000_000;

    /** The same values as ISO text. */
    private static final Pattern ISO_INFINITY = Pattern.compile("-5877611-06-21.*|\\+(294247|292278994)-.*");

    private static final Pattern ISO_MINUS_INFINITY =
            Pattern.compile("-(5877611-06-22|290308-|29227505\\d-|292269055-).*");

    private static final Pattern LOCAL_TIMESTAMP = Pattern.compile("(?!0000)[\\d-]{10}[T ][\\d:.]+");

    /** Writes a value's text. */
    private interface TextWriter {
        void write(MessageValue value, StringBuilder text) throws BadMessageException;
    }

    /** Writes what a count of days or parts of a second stands for. */
    private interface CountWriter {
        CellKind write(long count, ValueBuffer text) throws BadMessageException;
    }

    private EventTimes() {}

    /** @param name in lower case, without its package */
    static @Nullable SourceType named(String name) {
        return switch (name) {
            case "date" -> counted("date", EventTimes::date);
            case "time" -> counted("time(3)", (count, text) -> DateTimeText.time(count, Unit.MILLIS, text));
            case "microtime" -> counted("time(6)", (count, text) -> DateTimeText.time(count, Unit.MICROS, text));
            case "nanotime" -> counted("time(6)", (count, text) -> DateTimeText.time(count, Unit.NANOS, text));
            case "timestamp" -> counted("datetime(3)", (count, text) -> timestamp(count, Unit.MILLIS, text));
            case "microtimestamp" -> counted("datetime(6)", (count, text) -> timestamp(count, Unit.MICROS, text));
            case "nanotimestamp" -> counted("datetime(6)", (count, text) -> timestamp(count, Unit.NANOS, text));
            case "zonedtimestamp" -> type("datetime(6)", (value, text) -> text.append(instant(value.text())));
            case "zonedtime" -> SourceType.spelled("varchar(32)", CellKind.TEMPORAL);
            case "isodate" -> type("date", EventTimes::wallClock);
            case "isotime" -> type("time(6)", EventTimes::wallClock);
            case "isotimestamp" -> type("datetime(6)", EventTimes::wallClock);
            case "structureddate" -> structured("date", EventTimes::dateParts);
            case "structuredtime" -> structured("time(6)", EventTimes::clockParts);
            case "structuredtimestamp" -> structured("datetime(6)", EventTimes::timestampParts);
            case "structuredzonedtime" -> structured("varchar(32)", zoned(EventTimes::clockParts));
            case "structuredzonedtimestamp" -> structured("datetime(6)", zoned(EventTimes::timestampParts));
            case "structuredduration" -> structured("time(6)", EventTimes::durationParts);
            default -> null;
        };
    }

    /** A timestamp that names no zone is in UTC. A zero date is in none. */
    static String instant(String text) {
        return !text.endsWith("Z") && LOCAL_TIMESTAMP.matcher(text).matches() ? text + "Z" : text;
    }

    /** The buffer ties the type to one thread, which is its reader's. */
    private static SourceType counted(String sqlType, CountWriter writer) {
        ValueBuffer text = new ValueBuffer();
        return new SourceType(sqlType, (value, cells) -> {
            text.setLength(0);
            CellKind kind = writer.write(value.asLong(), text);
            cells.add(kind, text.bytes(), 0, text.length());
        });
    }

    private static SourceType type(String sqlType, TextWriter writer) {
        return new SourceType(sqlType, (value, cells) -> {
            StringBuilder text = new StringBuilder(32);
            try {
                writer.write(value, text);
            } catch (DateTimeException | ArithmeticException e) {
                throw BadMessageException.expected("within the calendar");
            }
            // As a string, it can be made NULL with --convert.
            boolean infinite = text.indexOf("infinity") >= 0;
            cells.add(infinite ? CellKind.STRING : CellKind.TEMPORAL, text.toString());
        });
    }

    private static SourceType structured(String sqlType, TextWriter writer) {
        return type(sqlType, (value, text) -> {
            if (!value.isObject() || !MEMBERS.containsAll(value.names())) {
                throw BadMessageException.expected("an object with the parts of a time and no others");
            }
            String special = value.textOf("specialValue");
            if (special == null) {
                writer.write(value, text);
            } else {
                text.append(special.toLowerCase(Locale.ROOT)
                        .replace("positive_", "")
                        .replace("negative_", "-"));
            }
        });
    }

    private static void wallClock(MessageValue value, StringBuilder text) throws BadMessageException {
        String given = value.text();
        boolean signed = given.startsWith("+") || given.startsWith("-");
        if (signed && ISO_INFINITY.matcher(given).matches()) {
            text.append("infinity");
        } else if (signed && ISO_MINUS_INFINITY.matcher(given).matches()) {
            text.append("-infinity");
        } else {
            text.append(given, 0, given.length() - (given.endsWith("Z") ? 1 : 0));
        }
    }

    private static CellKind date(long epochDay, ValueBuffer text) throws BadMessageException {
        if (epochDay != (int) epochDay) {
            throw BadMessageException.expected("a number of days within the calendar");
        }
        if ((epochDay < IMPOSSIBLE_DAYS || epochDay == Integer.MAX_VALUE)
                && (INFINITE_DAYS.contains(epochDay) || MINUS_INFINITE_DAYS.contains(epochDay))) {
            return infinity(INFINITE_DAYS.contains(epochDay), text);
        }
        return DateTimeText.GREGORIAN.date(epochDay, text);
    }

    private static CellKind timestamp(long count, Unit unit, ValueBuffer text) {
        long infinite = unit == Unit.MILLIS ? INFINITE_MICROS / 1000 : INFINITE_MICROS;
        return count >= infinite || count <= -infinite
                ? infinity(count > 0, text)
                : DateTimeText.GREGORIAN.timestamp(count, unit, false, text);
    }

    private static CellKind infinity(boolean positive, ValueBuffer text) {
        text.write(positive ? "infinity" : "-infinity");
        return CellKind.STRING;
    }

    private static void clock(long hour, long minute, long second, long nanos, StringBuilder text) {
        digits(hour, 2, text);
        digits(minute, 2, text.append(':'));
        digits(second, 2, text.append(':'));
        if (nanos != 0) {
            digits(nanos, 9, text.append('.'));
            while (text.charAt(text.length() - 1) == '0') {
                text.setLength(text.length() - 1);
            }
        }
    }

    private static void digits(long number, int least, StringBuilder text) {
        long limit = 10;
        for (int digits = 1; digits < least; digits++, limit *= 10) {
            if (number >= 0 && number < limit) {
                text.append('0');
            }
        }
        text.append(number);
    }

    private static void dateParts(MessageValue value, StringBuilder text) throws BadMessageException {
        digits(value.get("year").asLong(), 4, text);
        digits(value.get("month").asLong(), 2, text.append('-'));
        digits(value.get("day").asLong(), 2, text.append('-'));
    }

    private static void clockParts(MessageValue value, StringBuilder text) throws BadMessageException {
        long nanos = nanos(value);
        if (nanos < 0 || nanos >= NANOS) {
            throw BadMessageException.expected("a time whose fraction is less than a second");
        }
        clock(value.get("hour").asLong(), part(value, "minute"), part(value, "second"), nanos, text);
    }

    private static void timestampParts(MessageValue value, StringBuilder text) throws BadMessageException {
        dateParts(value, text);
        clockParts(value, text.append('T'));
    }

    private static TextWriter zoned(TextWriter local) {
        return (value, text) -> {
            local.write(value, text);
            if (text.indexOf("0000-00-00") == 0) {
                return;
            }
            if (value.get("offsetSeconds").isNull() && !value.get("zoneId").isNull()) {
                ZoneId zone = ZoneId.of(value.get("zoneId").text());
                text.append(LocalDateTime.parse(text).atZone(zone).getOffset());
            } else {
                text.append(ZoneOffset.ofTotalSeconds(Math.toIntExact(part(value, "offsetSeconds"))));
            }
        };
    }

    /** Months have no fixed length, so an interval that has some stays one. */
    private static void durationParts(MessageValue value, StringBuilder text) throws BadMessageException {
        Duration time = Duration.ofHours(part(value, "hours"))
                .plusMinutes(part(value, "minutes"))
                .plusSeconds(part(value, "seconds"))
                .plusNanos(nanos(value));
        long years = part(value, "years");
        long months = part(value, "months");
        if (years != 0 || months != 0) {
            text.append("P" + years + "Y" + months + "M" + part(value, "days") + "D")
                    .append(time.toString().substring(1));
        } else {
            Duration whole = time.plusDays(part(value, "days"));
            text.append(whole.isNegative() ? "-" : "");
            Duration size = whole.abs();
            clock(size.toHours(), size.toMinutesPart(), size.toSecondsPart(), size.toNanosPart(), text);
        }
    }

    /** Debezium's versions differ in the unit of the fraction. */
    private static long nanos(MessageValue value) throws BadMessageException {
        long picoseconds = part(value, "picoseconds");
        if (picoseconds % PICOSECONDS_IN_NANO != 0) {
            throw new BadMessageException(
                    "The time has parts of a nanosecond.",
                    "Exclude the field, or keep it whole with ",
                    Option.SOURCE_TYPE.with("FIELD", "Json"),
                    ".");
        }
        return part(value, "nanos") + picoseconds / PICOSECONDS_IN_NANO;
    }

    private static long part(MessageValue value, String name) throws BadMessageException {
        return value.get(name).isNull() ? 0 : value.get(name).asLong();
    }
}
