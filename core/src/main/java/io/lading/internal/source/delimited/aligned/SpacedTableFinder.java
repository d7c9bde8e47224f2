package io.lading.internal.source.delimited.aligned;

import static io.lading.internal.source.delimited.aligned.WordColumns.words;

import io.lading.Message;
import io.lading.Option;
import io.lading.internal.source.delimited.aligned.SpacedColumns.Span;
import io.lading.internal.source.delimited.sample.CellPattern;
import io.lading.internal.source.delimited.sample.ClientMessages;
import io.lading.internal.source.delimited.sample.TextSample;
import io.lading.internal.source.text.TextRefusals;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds a table that has no delimiter and no dashes, only runs of spaces between its columns. */
public final class SpacedTableFinder {
    private static final int MAX_TITLES = 5;

    private static final Pattern DELIMITER = Pattern.compile("[,;|\t\001\037\u00a6]");
    private static final Pattern SENTENCE_GAP = Pattern.compile("[.!?] {2}(?=\\p{Lu})");
    private static final Pattern NUMBER_WITH_COMMAS =
            Pattern.compile("(?<!\\S)[-+\\p{Sc}]?(?:\\d[\\d.]*+,\\d++|\\d{1,3}(?:,\\d{3}){1,6}(?:\\.\\d++)?)(?!\\S)");

    /** The table's lines, without empty ones. */
    private final List<String> rows;

    private SpacedTableFinder(List<String> rows) {
        this.rows = rows;
    }

    /**
     * Null if the lines are no such table.
     *
     * @param spaceIsGiven whether {@code --delimiter} says that there are several columns
     * @param knownNames how many names the target has; 0 if it is new
     */
    public static @Nullable AlignedTable find(
            TextSample sample, List<String> lines, boolean spaceIsGiven, int knownNames) {
        if (lines.stream().noneMatch(SpacedTableFinder::hasPadding)) {
            return null;
        }
        int above = linesAbove(lines);
        SpacedTableFinder finder = new SpacedTableFinder(lines.subList(above, lines.size()).stream()
                .filter(line -> !line.isBlank() && !TextSample.isComment(line) && !ClientMessages.isMessage(line))
                .toList());
        if (!finder.isPadded(knownNames) || (!spaceIsGiven && (knownNames == 1 || finder.hasDelimiter()))) {
            return null;
        }
        ColumnCutter cutter = finder.cutter();
        if (cutter == null) {
            return null;
        }
        List<List<String>> cells =
                finder.rows.stream().map(cutter::cut).filter(Objects::nonNull).toList();
        int width = cells.get(0).size();
        if (IntStream.range(0, width).anyMatch(column -> isDelimiterColumn(cells, column))) {
            return null;
        }
        boolean hasValues = IntStream.range(0, width).anyMatch(column -> holdsValues(cells, column));
        boolean linesUp =
                cutter instanceof SpacedColumns && width > 2 && !cells.get(0).contains("");
        if (spaceIsGiven || knownNames == width || (hasValues && (linesUp || finder.isPaddedOnPurpose(cells)))) {
            return new AlignedTable(cutter, sample.line() + above, null);
        }
        if (cutter instanceof SpacedColumns && cells.size() > 2 && finder.isPaddedOnPurpose(cells)) {
            throw TextRefusals.twoReadings(
                    sample.fileName(), "space", width, Message.of(Option.DELIMITER.with("tab"), " for one column"));
        }
        return null;
    }

    /** Comments, and a few lines of words that an empty line sets off. */
    private static int linesAbove(List<String> lines) {
        int above = 0;
        int titles = 0;
        for (int line = 0; line < lines.size() && titles <= MAX_TITLES; line++) {
            String text = lines.get(line);
            if (text.isBlank() || (titles == 0 && isComment(lines, line))) {
                above = line + 1;
            } else if (text.strip().contains("  ") || CellPattern.of(words(text).get(0)) != CellPattern.TEXT) {
                break;
            } else {
                titles++;
            }
        }
        return above;
    }

    /** A mark may also start the header, as in {@code #year  month}. */
    private static boolean isComment(List<String> lines, int line) {
        String text = lines.get(line);
        if (TextSample.isComment(text) || text.startsWith("% ")) {
            return true;
        }
        return text.startsWith("#")
                && line + 1 < lines.size()
                && (lines.get(line + 1).startsWith("#")
                        || words(text).size() != words(lines.get(line + 1)).size());
    }

    private static boolean hasPadding(String line) {
        return line.startsWith(" ") || line.strip().contains("  ");
    }

    private static boolean hasOnlyValues(String line) {
        return words(line).stream().allMatch(word -> CellPattern.of(word) != CellPattern.TEXT);
    }

    private boolean isPadded(int knownNames) {
        if (rows.stream().noneMatch(SpacedTableFinder::hasPadding)
                || (rows.size() == 1 && !hasOnlyValues(rows.get(0)))) {
            return false;
        }
        // Two spaces may also stand round an empty field, where one space is the delimiter.
        int fields = rows.get(0).split(" ", -1).length;
        boolean even = rows.stream().allMatch(row -> row.split(" ", -1).length == fields);
        return !(even
                        && (knownNames == fields
                                || rows.stream().anyMatch(row -> words(row).size() == fields)))
                && rows.stream().noneMatch(row -> row.startsWith("\"") || row.contains(" \""));
    }

    /** A list may have a stray space, and prose two after each sentence. One name heads one column. */
    private boolean isPaddedOnPurpose(List<List<String>> cells) {
        long padded = rows.stream()
                .filter(row -> hasPadding(SENTENCE_GAP.matcher(row).replaceAll(" ")))
                .count();
        return (2 * padded >= rows.size() || rows.stream().skip(1).allMatch(SpacedTableFinder::hasOnlyValues))
                && cells.get(0).stream().filter(cell -> !cell.isEmpty()).count() > 1;
    }

    private boolean hasDelimiter() {
        return isDelimited(rows.get(0))
                && 2 * rows.stream().filter(SpacedTableFinder::isDelimited).count() > rows.size();
    }

    private static boolean isDelimited(String line) {
        return DELIMITER
                .matcher(NUMBER_WITH_COMMAS.matcher(line).replaceAll(""))
                .find();
    }

    private @Nullable ColumnCutter cutter() {
        int count = words(rows.get(0)).size();
        long alike = rows.stream().filter(row -> words(row).size() == count).count();
        boolean even = count > 1 && 10 * (rows.size() - alike) <= rows.size();
        List<Span> spans = spans();
        // Numbers need no positions, so those beyond the sample may be of any width.
        boolean onlyValues = rows.stream().skip(1).allMatch(SpacedTableFinder::hasOnlyValues);
        if (spans.size() > 1 && !(onlyValues && alike == rows.size())) {
            return new SpacedColumns(spans);
        }
        return even ? new WordColumns(count) : null;
    }

    /** What lies between the positions that are blank in every line. */
    private List<Span> spans() {
        List<String> narrow = rows.stream()
                .filter(row -> !SpacedColumns.hasWideCharacters(row))
                .toList();
        List<List<Span>> wordsByRow = narrow.stream()
                .map(row -> SpacedColumns.filledSpans(List.of(row)))
                .toList();
        List<Span> spans = new ArrayList<>();
        for (Span span : SpacedColumns.filledSpans(narrow)) {
            int last = spans.size() - 1;
            // A further word of a few long values is no column.
            if (last >= 0
                    && span.start() - spans.get(last).end() == 1
                    && wordsByRow.get(0).stream().noneMatch(span::overlaps)) {
                spans.set(last, new Span(spans.get(last).start(), span.end()));
            } else {
                spans.add(span);
            }
        }
        return narrow.size() < 2 ? List.of() : spans;
    }

    /** Whether it holds only a rare delimiter, such as a tilde with spaces round it. */
    private static boolean isDelimiterColumn(List<List<String>> cells, int column) {
        String first = cells.get(0).get(column);
        return first.matches("[~^:|;,]+")
                && cells.stream().allMatch(row -> row.get(column).equals(first));
    }

    private static boolean holdsValues(List<List<String>> cells, int column) {
        // Joined files and reports of several pages repeat their header.
        boolean hasName = CellPattern.of(cells.get(0).get(column)) == CellPattern.TEXT;
        List<CellPattern> patterns = cells.stream()
                .skip(cells.size() > 1 ? 1 : 0)
                .filter(row -> !(hasName && row.equals(cells.get(0))))
                .map(row -> CellPattern.of(row.get(column)))
                .toList();
        long texts =
                patterns.stream().filter(pattern -> pattern == CellPattern.TEXT).count();
        return patterns.stream().filter(CellPattern::isValue).count() > 9 * texts;
    }
}
