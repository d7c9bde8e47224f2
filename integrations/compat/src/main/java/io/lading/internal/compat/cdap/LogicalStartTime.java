package io.lading.internal.compat.cdap;

import io.lading.LadingException;
import io.lading.RefusedException;
import io.lading.WrongCallException;
import java.text.SimpleDateFormat;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.Map;
import java.util.TimeZone;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The macro function {@code logicalStartTime(format,offset,zone)}. */
final class LogicalStartTime {
    private static final String ARGUMENT = "logical.start.time";
    private static final Pattern TERM = Pattern.compile("\\G([+-]|^)(\\d{1,9})([smhd])");

    private final long millis;

    LogicalStartTime(Map<String, String> arguments) {
        String given = arguments.get(ARGUMENT);
        if (given != null && !given.matches("\\d{1,15}")) {
            throw new WrongCallException(ARGUMENT + " takes milliseconds since 1970, not \"" + given + "\".");
        }
        millis = given == null ? System.currentTimeMillis() : Long.parseLong(given);
    }

    String format(String arguments) {
        if (arguments.isBlank()) {
            return Long.toString(millis);
        }
        String[] parts = arguments.split(",", -1);
        if (parts.length > 3) {
            throw invalid(arguments, "it takes a format, an offset and a zone");
        }
        try {
            SimpleDateFormat format = new SimpleDateFormat(parts[0].strip(), Locale.US);
            format.setTimeZone(TimeZone.getTimeZone(
                    parts.length == 3
                            ? ZoneId.of(parts[2].strip(), ZoneId.SHORT_IDS).normalized()
                            : ZoneOffset.UTC));
            return format.format(millis - (parts.length > 1 ? offset(parts[1].replace(" ", "")) : 0));
        } catch (IllegalArgumentException | DateTimeException e) {
            throw invalid(arguments, String.valueOf(e.getMessage()));
        }
    }

    private static long offset(String text) {
        long sum = 0;
        int end = 0;
        for (Matcher term = TERM.matcher(text); term.find(); end = term.end()) {
            TimeUnit unit = switch (term.group(3)) {
                case "s" -> TimeUnit.SECONDS;
                case "m" -> TimeUnit.MINUTES;
                case "h" -> TimeUnit.HOURS;
                default -> TimeUnit.DAYS;
            };
            sum += unit.toMillis(Long.parseLong(term.group(1) + term.group(2)));
        }
        if (end < text.length()) {
            throw new IllegalArgumentException("an offset is written like 1d-4h");
        }
        return sum;
    }

    private static LadingException invalid(String arguments, String reason) {
        return new RefusedException("logicalStartTime(" + arguments + ") cannot be used: " + reason + ".");
    }
}
