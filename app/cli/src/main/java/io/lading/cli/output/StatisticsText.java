package io.lading.cli.output;

import io.lading.Profile;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Spells the columns' statistics for people. */
public final class StatisticsText {
    private StatisticsText() {}

    /** A line of headings, and one for each column, with values cut to so many characters. */
    static List<String> lines(List<Profile.Column> columns, int maxCharacters) {
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("Column", "Type", "NULLs", "Distinct", "Min", "Max"));
        for (Profile.Column column : columns) {
            rows.add(List.of(
                    column.name(),
                    cut(column.type(), maxCharacters),
                    percent(column.nulls(), column.nulls() + column.values()),
                    distinct(column),
                    cut(value(column.min()), maxCharacters),
                    cut(value(column.max()), maxCharacters)));
        }
        return AlignedRows.align(rows);
    }

    /** Only none is 0%, and only all is 100%. */
    public static String percent(long part, long whole) {
        if (part == 0 || part == whole) {
            return part == 0 ? "0%" : "100%";
        }
        long tenths = Math.round(1000.0 * part / whole);
        if (tenths == 0 || tenths == 1000) {
            return tenths == 0 ? "<0.1%" : ">99.9%";
        }
        return tenths / 10 + (tenths % 10 == 0 ? "" : "." + tenths % 10) + "%";
    }

    /** An estimate keeps three digits. */
    public static String distinct(Profile.Column column) {
        if (column.distinctIsExact()) {
            return QuantityFormat.number(column.distinct());
        }
        long unit = 1;
        while (column.distinct() / unit >= 1000) {
            unit *= 10;
        }
        return "~" + QuantityFormat.number((column.distinct() + unit / 2) / unit * unit);
    }

    /** Quotes make an empty text, or spaces at its ends, visible. */
    public static String value(@Nullable String text) {
        if (text == null) {
            return "";
        }
        return text.isEmpty() || !text.equals(text.strip()) ? "\"" + text + "\"" : text;
    }

    private static String cut(String text, int maxCharacters) {
        return text.codePointCount(0, text.length()) <= maxCharacters
                ? text
                : text.substring(0, text.offsetByCodePoints(0, maxCharacters - 1)) + "…";
    }
}
