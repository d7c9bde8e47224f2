package io.lading.internal.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lading.LadingException;
import io.lading.Message;
import io.lading.Option;
import io.lading.WrongCallException;
import io.lading.internal.job.ValueSettings;
import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A {@code --date-format}. */
public final class DatePattern {
    private final String pattern;
    /** The pattern without its quoted text, and with u for the year. */
    private final String letters;

    private final DateTimeFormatter formatter;

    /** UTC if the pattern ends in a quoted Z or UTC, and no {@code --time-zone} says otherwise; else null. */
    private final @Nullable ZoneId quotedZone;

    private DatePattern(String pattern, boolean zoneIsGiven) {
        quotedZone = !zoneIsGiven && pattern.matches(".*' ?(Z|UTC|GMT)'") ? ZoneOffset.UTC : null;
        this.pattern = pattern;
        letters = pattern.replaceAll("'[^']*'", "").replace('y', 'u');
        if (hasAny("zv")) {
            throw usageError("names such as CST stand for several zones; use XXX for an offset or VV for a region");
        }
        try {
            formatter = compile(pattern);
            checkComplete();
        } catch (IllegalArgumentException | DateTimeException e) {
            throw usageError(String.valueOf(e.getMessage()));
        }
    }

    public static @Nullable DatePattern given(String column, ValueSettings settings) {
        String pattern = ColumnOptions.find(settings.dateFormats(), column);
        return pattern == null ? null : new DatePattern(pattern, settings.givenZone() != null);
    }

    private static DateTimeFormatter compile(String pattern) {
        DateTimeFormatterBuilder builder = new DateTimeFormatterBuilder().parseCaseInsensitive();
        Matcher part = Pattern.compile("'[^']*'|[yu]+").matcher(pattern);
        int done = 0;
        while (part.find()) {
            if (!part.group().startsWith("'")) {
                builder.appendPattern(pattern.substring(done, part.start()));
                if (part.group().length() == 2) {
                    builder.appendValueReduced(ChronoField.YEAR, 2, 2, DateTimeValue.FIRST_SHORT_YEAR);
                } else {
                    builder.appendValue(ChronoField.YEAR, 4);
                }
                done = part.end();
            }
        }
        return builder.appendPattern(pattern.substring(done))
                .toFormatter(Locale.ENGLISH)
                .withResolverStyle(ResolverStyle.STRICT);
    }

    /** Catches mm for the month, YYYY, DD, and hh without AM or PM: they would drop a part of each value. */
    private void checkComplete() {
        ZonedDateTime sample = ZonedDateTime.of(2013, 1, 25, 17, 46, 58, 0, ZoneOffset.UTC);
        TemporalAccessor parsed = formatter.parse(formatter.format(sample));
        boolean date = parsed.query(TemporalQueries.localDate()) != null;
        boolean time = parsed.query(TemporalQueries.localTime()) != null;
        boolean monthTwice = letters.matches(".*M[^M]+M.*") && !letters.contains("[");
        boolean mixedUp = monthTwice || (hasAny("D") && hasAny("M"));
        if (mixedUp || date != hasAny("uYMLdD") || time != hasAny("HhKkmsSAN") || !(date || time)) {
            throw usageError("it gives no whole date or time. The year is yyyy, the month MM, the day dd, the hour HH"
                    + " (or hh with a), the minute mm and the second ss");
        }
    }

    private boolean hasAny(String wanted) {
        return letters.chars().anyMatch(letter -> wanted.indexOf(letter) >= 0);
    }

    private LadingException usageError(String why) {
        return new WrongCallException(
                Message.of(Option.DATE_FORMAT, " \"" + pattern + "\" cannot be used: " + why + "."));
    }

    /** The order that it sets for dates that end in the year, whatever their separator and time. */
    public DayOrder order() {
        int day = letters.indexOf('d');
        int month = letters.indexOf('M');
        if (day < 0 || month < 0 || letters.indexOf('u') < Math.max(day, month) || letters.contains("MMM")) {
            return DayOrder.NOT_INFERRED;
        }
        return day < month ? DayOrder.DAY_FIRST : DayOrder.MONTH_FIRST;
    }

    /** Whether it reads 2024-03-04 as the 3rd of April, so that no value may be read as ISO beside it. */
    public boolean contradictsIso() {
        int day = letters.indexOf('d');
        return letters.indexOf('u') < day && day < letters.indexOf('M');
    }

    /** Fills the value if the byte range fits the pattern. */
    public boolean read(byte[] bytes, int from, int to, DateTimeValue dateTime) {
        if (to - from > DateTimeScanner.MAX_BYTES) {
            return false;
        }
        String text = new String(bytes, from, to - from, UTF_8);
        ParsePosition position = new ParsePosition(0);
        if (!(formatter.toFormat().parseObject(text, position) instanceof TemporalAccessor parsed)
                || position.getIndex() < text.length()) {
            return false;
        }
        dateTime.clear();
        LocalDate date = parsed.query(TemporalQueries.localDate());
        if (date != null) {
            dateTime.hasDate = true;
            dateTime.year = date.getYear();
            dateTime.month = date.getMonthValue();
            dateTime.day = date.getDayOfMonth();
        }
        LocalTime time = parsed.query(TemporalQueries.localTime());
        if (time != null) {
            fillTime(time, dateTime);
        } else if (parsed.isSupported(ChronoField.HOUR_OF_AMPM) || parsed.isSupported(ChronoField.MINUTE_OF_HOUR)) {
            return false; // an optional section was left out, and the rest is no whole time
        }
        ZoneId offset = parsed.query(TemporalQueries.offset());
        dateTime.zone = offset != null ? offset : parsed.query(TemporalQueries.zoneId());
        if (dateTime.zone == null && date != null) {
            dateTime.zone = quotedZone;
        }
        return date != null || time != null;
    }

    private static void fillTime(LocalTime time, DateTimeValue dateTime) {
        dateTime.hasTime = true;
        dateTime.countsHours = true;
        dateTime.hour = time.getHour();
        dateTime.minute = time.getMinute();
        dateTime.second = time.getSecond();
        dateTime.nano = time.getNano();
        while (dateTime.roundedNano(dateTime.neededFractionDigits) != dateTime.nano) {
            dateTime.neededFractionDigits++;
        }
        dateTime.writtenFractionDigits = (dateTime.neededFractionDigits + 2) / 3 * 3;
    }
}
