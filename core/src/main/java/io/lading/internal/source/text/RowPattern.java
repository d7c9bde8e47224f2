package io.lading.internal.source.text;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What a table's first rows have in common, by which a footer's lines can be told from rows.
 *
 * @param valueFields those that hold numbers or dates, and no text
 * @param hasLoneCells whether some row has nothing after its first field
 * @param hasEmptyStarts whether some row's first field is empty
 * @param hasEmptyLines whether empty lines stand between rows
 * @param recordType what every row starts with, as in feeds with header, detail and trailer records; or null
 * @param isFeed whether the file starts with a header record, and so may end with a trailer record
 */
record RowPattern(
        int fields,
        List<Integer> valueFields,
        boolean hasLoneCells,
        boolean hasEmptyStarts,
        boolean hasEmptyLines,
        @Nullable String recordType,
        boolean isFeed) {
    private static final int ROWS_COMPARED = 30;

    private static final Pattern FOOTER_WORDS = Pattern.compile(
            "(?i)[^\\p{L}\\d]*+(?:(?:trailer|trl|tlr|footer|eof|end)"
                    + "(?: of \\w+)?|(?:(?:row|record|line) ?)?count|rows|records|\\d+ (?:rows?|records?|lines?)"
                    + "|(?:generated|exported|printed|created) (?:on|at|by) .*|[\\p{L} ]{1,30}:(?: .*)?)?[^\\p{L}\\d]*+\\d*");

    /** The pattern of these rows. */
    static RowPattern of(List<SampleRow> sample, int fields) {
        List<SampleRow> rows =
                sample.stream().filter(row -> row.count() >= fields).toList();
        List<Integer> valueFields = IntStream.range(0, fields)
                .filter(field -> holdsValues(rows, field))
                .boxed()
                .toList();
        boolean oneType = rows.size() > 1
                && rows.stream().allMatch(row -> row.text(0).equals(rows.get(0).text(0)));
        return new RowPattern(
                fields,
                valueFields,
                rows.stream().anyMatch(RowPattern::isLone),
                rows.stream().anyMatch(row -> row.isEmpty(0)),
                IntStream.range(1, rows.size())
                        .anyMatch(
                                row -> rows.get(row).line() > rows.get(row - 1).nextLine()),
                oneType ? rows.get(0).text(0) : null,
                false);
    }

    RowPattern asFeed() {
        return new RowPattern(fields, valueFields, hasLoneCells, hasEmptyStarts, hasEmptyLines, recordType, true);
    }

    /** The same for a sample that may reach the file's end, whose last rows may be totals or a footer. */
    static RowPattern ofLeadingRows(List<SampleRow> sample, int fields) {
        int end = Math.min(sample.size(), ROWS_COMPARED + 1);
        while (end > 1 && mayFollowTable(sample.get(end - 1), sample.get(0), fields)) {
            end--;
        }
        return of(sample.subList(0, end), fields);
    }

    private static boolean mayFollowTable(SampleRow row, SampleRow first, int fields) {
        return row.count() < fields
                || isLone(row)
                || row.isEmpty(0)
                || (row.shape(0) == CellPattern.TEXT
                        && first.count() > 0
                        && first.shape(0).isValue());
    }

    private static boolean isLone(SampleRow row) {
        return row.filledCells() == 1 && !row.isEmpty(0);
    }

    private static boolean holdsValues(List<SampleRow> rows, int field) {
        return rows.stream().noneMatch(row -> row.shape(field) == CellPattern.TEXT)
                && rows.stream().anyMatch(row -> row.shape(field).isValue());
    }

    boolean startsWithValues() {
        return valueFields.contains(0);
    }

    /** Whether a line that {@code --skip-footer} covers could as well be one of the rows. */
    boolean matches(SampleRow line) {
        if (line.count() < fields || line.count() - line.trailingDelimiters() > fields) {
            return false;
        }
        String start = line.text(0);
        long texts = valueFields.stream()
                .filter(field -> line.shape(field) == CellPattern.TEXT)
                .count();
        boolean labelled = line.shape(0) == CellPattern.TEXT
                && (startsWithValues()
                        || Totals.isLabel(start)
                        || (FOOTER_WORDS.matcher(start).matches()
                                && !CellPattern.of(start).isValue())
                        || ClientMessages.isMessage(start));
        boolean otherType = recordType != null && !start.equals(recordType) && start.matches("T|Z|F|9{1,3}");
        return !labelled && !otherType && 2 * texts <= valueFields.size() && (hasLoneCells || !isLone(line));
    }
}
