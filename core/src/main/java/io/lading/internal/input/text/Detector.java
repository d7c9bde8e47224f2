package io.lading.internal.input.text;

import io.lading.RefusedException;
import io.lading.internal.input.Content;
import io.lading.internal.job.ReadSettings;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Settles a file's {@link Layout} step by step. No step overrules a given setting. */
final class Detector {
    private static final Pattern SEPARATOR_LINE = Pattern.compile("(?i)\"?sep=([\\t -~])\"?\\1*(?:[\\r\\n]|\\z)");

    /** The names that Hive and MapReduce give their output, which has no header. */
    private static final Pattern PART_FILE = Pattern.compile("\\d{6}_\\d+(_copy_\\d+)?|part(-[mr])?-\\d{5}");

    private final Content content;
    private final String name;
    private final ReadSettings settings;
    private final Set<String> known = new HashSet<>();
    private final Charset encoding;
    private final Sample sample;
    private final List<String> notes = new ArrayList<>();

    private Detector(Content content, TextStream stream, ReadSettings settings, Collection<String> knownNames) {
        this.settings = settings;
        this.content = content;
        name = content.file().name();
        encoding = stream.encoding();
        sample = new Sample(name, stream, content.mostBytes());
        for (String knownName : knownNames) {
            known.add(knownName.strip().toLowerCase(Locale.ROOT));
        }
    }

    static Layout detect(Content content, ReadSettings settings, Collection<String> knownNames, boolean wholeFile) {
        try (TextStream stream = new TextStream(content, settings.encoding())) {
            return new Detector(content, stream, settings, knownNames).detect(wholeFile);
        }
    }

    private Layout detect(boolean wholeFile) {
        refuseBinary();
        Style style = Style.of(settings.format());
        String declared = skipLeadingLines(style == Style.CSV);
        if (style != Style.CSV) {
            return DumpDetector.detect(sample, encoding, style, settings, known, notes);
        }
        String delimiter = settings.delimiter() != null ? settings.delimiter() : declared;
        if (delimiter == null && "tsv".equals(settings.format())) {
            delimiter = "\t";
        }
        boolean partFile = PART_FILE.matcher(content.plainName()).matches();
        DialectFinder finder = new DialectFinder(
                sample, partFile ? withoutTitles() : settings, known, delimiter != null ? delimiter : usualDelimiter());
        Reading reading = delimiter != null ? finder.findQuote() : finder.findDelimiterAndQuote();
        if (reading.table().isEmpty()) {
            Dialect dialect = reading.dialect().withFields(0, 0);
            return Layout.withoutHeader(encoding, dialect, sample.position(), sample.line(), notes);
        }
        boolean controlA = reading.dialect().delimiter().equals(Dialect.CONTROL_A);
        boolean header = hasHeader(reading, partFile, controlA);
        boolean oneHiveColumn = partFile && delimiter == null && reading.width() == 1;
        if (!header && settings.format() == null && (controlA || oneHiveColumn)) {
            return DumpDetector.detect(sample, encoding, Style.HIVE, settings, known, notes);
        }
        Faults.refuseTooManyFields(name, reading.table().get(0));
        noteTitles(reading);
        Layout layout = header ? withHeader(reading, wholeFile && settings.header() == null) : withoutHeader(reading);
        if (settings.footerLines() > 0) {
            return Footer.leaveOut(content, layout, settings.footerLines());
        }
        boolean mayHaveTotals = wholeFile
                && header
                && settings.skipLines() == null
                && layout.dialect().fields() > 1;
        return mayHaveTotals ? Totals.leaveOut(content, layout, sample.tail()) : layout;
    }

    private ReadSettings withoutTitles() {
        return new ReadSettings(
                settings.format(),
                settings.delimiter(),
                settings.quote(),
                settings.escape(),
                settings.encoding(),
                settings.header(),
                0,
                null,
                settings.footerLines(),
                settings.escapesMarksOnly());
    }

    private void refuseBinary() {
        if (settings.delimiter() != null || settings.format() != null) {
            return;
        }
        String start = sample.start(1024);
        int controls = 0;
        for (int i = 0; i < start.length(); i++) {
            char character = start.charAt(i);
            // Hive separates with the first three control characters.
            boolean usual = (character >= 1 && character <= 3) || (character >= '\t' && character <= '\r');
            controls += character < ' ' && !usual ? 1 : 0;
        }
        if (controls >= 3 && 20 * controls > start.length()) {
            throw new RefusedException(name + " holds binary data, not delimited text. If it is UTF-16 with no"
                    + " byte-order mark, use --encoding UTF-16LE; if it is text after all, name its --delimiter.");
        }
    }

    /** Passes over the lines that the user named, or else Excel's sep= line, and returns the delimiter in that. */
    private @Nullable String skipLeadingLines(boolean mayDeclare) {
        Matcher separator = SEPARATOR_LINE.matcher(sample.start(256));
        String declared = mayDeclare && separator.lookingAt() ? separator.group(1) : null;
        Integer lines = settings.skipLines();
        if (lines == null && declared != null) {
            sample.skipLines(1);
            notes.add("Passed over line 1, which names the delimiter.");
        } else if (lines != null && lines > 0) {
            sample.skipLines(lines);
            notes.add("Passed over " + lines(1, lines) + ", as --skip-lines asks.");
        } else {
            return null;
        }
        return declared == null || declared.equals(settings.quote()) || declared.equals(settings.escape())
                ? null
                : declared;
    }

    private String usualDelimiter() {
        String lowerCase = content.plainName();
        boolean commaIsTaken = ",".equals(settings.quote()) || ",".equals(settings.escape());
        boolean namedTsv = settings.format() == null && (lowerCase.endsWith(".tsv") || lowerCase.endsWith(".tab"));
        return namedTsv || commaIsTaken ? "\t" : ",";
    }

    private boolean hasHeader(Reading reading, boolean partFile, boolean controlA) {
        Boolean given = settings.header();
        if (given != null) {
            return given;
        }
        List<SampleRow> table = reading.table();
        SampleRow first = table.get(0);
        if (partFile || (controlA && first.count() == 0)) {
            return HeaderEvidence.isKnownHeader(first, known);
        }
        if (first.count() == 0) {
            return !looksLikeData(first, reading.dialect());
        }
        if (first.count() == 1 && reading.width() > 1 && reading.fit() >= 0.5 && reading.knownNames() == 0) {
            // A title, or a line that lost its delimiters: as a row it is refused, and the user decides.
            if (HeaderEvidence.of(table.subList(1, table.size()), known) == HeaderEvidence.DATA) {
                return false;
            }
        }
        HeaderEvidence evidence = HeaderEvidence.of(table, known);
        if (controlA) {
            return evidence == HeaderEvidence.HEADER;
        }
        // Spark writes a header only when asked to.
        boolean fromSpark = content.plainName().matches("part-\\d{5}-.*");
        if (evidence == HeaderEvidence.CONFLICTING || (evidence == HeaderEvidence.NONE && fromSpark)) {
            throw Faults.refused(
                    name, first.line(), "this could be a header or a row. Say which with --header or --no-header.");
        }
        return evidence != HeaderEvidence.DATA;
    }

    /** Judges a line whose quoting is broken by its pieces. */
    private static boolean looksLikeData(SampleRow row, Dialect dialect) {
        for (String piece :
                row.raw().replace(Dialect.spell(dialect.quote()), "").split(Pattern.quote(dialect.delimiter()), -1)) {
            if (Shape.of(piece.strip()).isValue()) {
                return true;
            }
        }
        return false;
    }

    private void noteTitles(Reading reading) {
        long last = reading.table().get(0).line() - 1;
        if (last >= sample.line()) {
            String what = reading.titles().isEmpty()
                    ? ", with nothing in " + (last == sample.line() ? "it." : "them.")
                    : " as a title or comment; --skip-lines overrules that.";
            notes.add("Passed over " + lines(sample.line(), last) + what);
        }
    }

    private Layout withHeader(Reading reading, boolean mayTakeMoreRows) {
        SampleRow header = reading.table().get(0);
        Faults.refuseBrokenHeader(name, header, reading.dialect());
        List<SampleRow> rows = reading.table().subList(1, reading.table().size());
        // A last column with no name is dropped only if it has no values either.
        int fields = header.count() - header.trailingDelimiters();
        for (SampleRow row : rows) {
            if (row.count() == header.count()) {
                fields = Math.max(fields, row.count() - row.trailingDelimiters());
            }
        }
        int written = rows.isEmpty() ? header.count() : reading.width();
        boolean onlyInRows = allEndAt(rows, written, fields) && !header.hasQuoteInBareCell();
        boolean trailing = written > fields && (written == header.count() || onlyInRows) && !mostHave(rows, fields);
        Dialect dialect = withFields(reading, fields, trailing ? written - fields : 0);
        try {
            Header head = Header.first(reading.table(), fields);
            if (mayTakeMoreRows && fields > 1) {
                dialect = dialect.withHeader(head.raw());
                head = head.extended(reading.table(), dialect, known);
            }
            notes.addAll(head.notes());
            noteSecondHeader(rows.subList(head.rows() - 1, rows.size()));
            SampleRow last = reading.table().get(head.rows() - 1);
            return new Layout(
                    encoding,
                    dialect,
                    head.names(),
                    head.raw() + "\n",
                    last.nextPosition(),
                    last.nextLine(),
                    Layout.NO_END,
                    List.copyOf(notes));
        } catch (CharacterCodingException e) {
            throw Faults.undecodable(name, header.line(), "UTF-8");
        }
    }

    /** With little to go by, a second header and a bad row look alike, so it stays a row. */
    private void noteSecondHeader(List<SampleRow> rows) {
        if (rows.size() > 2 && !rows.get(0).hasValue() && HeaderEvidence.of(rows, known) == HeaderEvidence.HEADER) {
            long line = rows.get(0).line();
            notes.add("Line " + line + " is read as a row, though it looks like a header. If it is the header, use"
                    + " --skip-lines " + (line - 1) + ".");
        }
    }

    private Layout withoutHeader(Reading reading) {
        List<SampleRow> rows = reading.table();
        int width = reading.fit() >= 0.5 || rows.get(0).count() == 0
                ? reading.width()
                : rows.get(0).count();
        // With no header, only the number of known names tells a last delimiter from a last column of NULLs.
        boolean trailing = width > 1 && known.size() == width - 1 && allEndAt(rows, width, width - 1);
        Dialect dialect = withFields(reading, trailing ? width - 1 : width, trailing ? 1 : 0);
        return Layout.withoutHeader(
                encoding, dialect, rows.get(0).position(), rows.get(0).line(), notes);
    }

    private Dialect withFields(Reading reading, int fields, int trailingDelimiters) {
        if (trailingDelimiters > 0) {
            notes.add("Passed over the " + (trailingDelimiters == 1 ? "delimiter" : trailingDelimiters + " delimiters")
                    + " at the end of each line.");
        }
        return reading.dialect().withFields(fields, trailingDelimiters);
    }

    /** Whether the rows of {@code width} fields are all empty after the first {@code fields}. */
    private static boolean allEndAt(List<SampleRow> rows, int width, int fields) {
        for (SampleRow row : rows) {
            if (row.count() == width && width - row.trailingDelimiters() > fields) {
                return false;
            }
        }
        return true;
    }

    private static boolean mostHave(List<SampleRow> rows, int fields) {
        return 2 * rows.stream().filter(row -> row.count() == fields).count() > rows.size();
    }

    private static String lines(long first, long last) {
        return first == last ? "line " + first : "lines " + first + " to " + last;
    }
}
