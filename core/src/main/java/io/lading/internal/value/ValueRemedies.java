package io.lading.internal.value;

import static java.util.stream.Collectors.joining;

import io.lading.internal.job.OptionText;
import io.lading.internal.server.Column;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Words the remedies that depend on what a refused value looks like, each with the options that make it load. */
final class ValueRemedies {
    /** Short, and with no digit: a longer text is more likely a misplaced value. */
    private static final Pattern MARKER = Pattern.compile("[\\p{Print}&&[^\\d]]{1,12}|[\\u2013\\u2014]");

    private static final Pattern TRUTH = Pattern.compile("(?i)[ynft]|yes|no|true|false|on|off");

    private final Column column;

    ValueRemedies(Column column) {
        this.column = column;
    }

    /** One {@code --convert} for each step. */
    static String convertColumn(String column, String... steps) {
        return Stream.of(steps)
                .map(step -> OptionText.of("--convert", column, step))
                .collect(joining(" "));
    }

    String convert(String... steps) {
        return convertColumn(column.name(), steps);
    }

    String option(String option, String value) {
        return OptionText.of(option, column.name(), value);
    }

    /** {@code --null} would also do, but it ends the default markers in every column. */
    String ifNull(String text) {
        return column.nullable() || column.autoIncrement()
                ? "If it stands for NULL, give " + convert("null-if:" + text) + " to say so."
                : "The column is NOT NULL, so give " + convert("replace:" + text + "=" + placeholder())
                        + " or another value in its place.";
    }

    /** For a cell that means NULL, in a column that is NOT NULL. */
    String forNull(boolean isWord, String text) {
        String fill = "default:" + placeholder();
        return "Fill in the value, or let the column take NULL."
                + (placeholder().isEmpty() && !column.type().isText()
                        ? ""
                        : " Or give " + (isWord ? convert("null-if:" + text, fill) : convert(fill))
                                + " or another default.");
    }

    private String placeholder() {
        return switch (column.type().name()) {
            case "date", "datetime", "timestamp" -> "2000-01-01";
            case "time" -> "00:00:00";
            case "year" -> "0000";
            case "decimal", "float", "double", "bit" -> "0";
            default -> column.type().isInteger() ? "0" : "";
        };
    }

    String forNotNumber(String text) {
        if (TRUTH.matcher(text).matches()) {
            return "Give " + convert("boolean") + " to store 1 or 0.";
        }
        String unit = AmountStep.unitOf(text);
        if (unit == null) {
            return orIfNull("Fix it, or load it into a text column.", text);
        }
        if (unit.isEmpty()) {
            return "Give " + convert("amount") + " to read a final minus, or brackets, as the sign.";
        }
        String plain = "Give " + convert("amount:" + unit) + " to store the number without its " + unit;
        return unit.equals("%") && !column.type().isInteger()
                ? plain + ", or " + convert("mask:#%") + " to store 10% as 0.1."
                : plain + ".";
    }

    String forNotDate(String text) {
        String unit = !text.matches("\\d+")
                ? ""
                : switch (text.length()) {
                    case 9, 10 -> "seconds";
                    case 12, 13 -> "millis";
                    case 15, 16 -> "micros";
                    default -> "";
                };
        if (unit.isEmpty()) {
            return orIfNull("Write it like 2024-01-31, or describe it with --date-format.", text);
        }
        String epoch = "epoch:" + unit;
        return "If it counts from 1970, give "
                + (column.type().name().equals("date") ? convert(epoch, "day") : convert(epoch))
                + " to say so. Otherwise describe it with --date-format.";
    }

    /** For PostgreSQL's {@code infinity} and {@code -infinity}, of which a column often has both. */
    String forInfinity() {
        boolean timestamp = column.type().name().equals("timestamp");
        String first = timestamp ? "1970-01-01T00:00:01Z" : "1000-01-01";
        String last = timestamp ? "2038-01-19T03:14:07Z" : "9999-12-31";
        String ends = convert("replace:infinity=" + last, "replace:-infinity=" + first)
                + " to store the type's first or last date.";
        return "Give "
                + (column.nullable() ? convert("null-if:infinity", "null-if:-infinity") + " to store NULL, or " : "")
                + ends;
    }

    String orIfNull(String remedy, String text) {
        return MARKER.matcher(text).matches() && !text.contains("=") ? remedy + " " + ifNull(text) : remedy;
    }
}
