package io.lading.internal.source.delimited.detect;

import io.lading.Message;
import io.lading.Option;
import io.lading.RefusedException;
import io.lading.internal.source.change.ShortDeletes;
import io.lading.internal.source.delimited.aligned.AlignedTable;
import io.lading.internal.source.delimited.aligned.JoinedFileMarks;
import io.lading.internal.source.delimited.aligned.RuledTableFinder;
import io.lading.internal.source.delimited.aligned.SpacedTableFinder;
import io.lading.internal.source.delimited.footer.RowPattern;
import io.lading.internal.source.delimited.footer.TableEndFilter;
import io.lading.internal.source.delimited.sample.ClientMessages;
import io.lading.internal.source.delimited.sample.FeedRecords;
import io.lading.internal.source.delimited.sample.SampleRow;
import io.lading.internal.source.delimited.sample.TextSample;
import io.lading.internal.source.delimited.scan.TextDialect;
import io.lading.internal.source.delimited.scan.TextFormat;
import io.lading.internal.source.file.DecompressedFile;
import io.lading.internal.source.text.SkippedFooter;
import io.lading.internal.source.text.TextRefusals;
import io.lading.internal.source.text.TextStream;
import io.lading.spi.ReadSettings;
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

/** Settles a file's {@link TextStructure} step by step. No step overrules a given setting. */
public final class StructureDetector {
    private static final Pattern SEPARATOR_LINE = Pattern.compile("(?i)\"?sep=([\\t -~])\"?\\1*(?:[\\r\\n]|\\z)");

    /** The names that Hive and MapReduce give their output, which has no header. */
    private static final Pattern PART_FILE = Pattern.compile("\\d{6}_\\d+(_copy_\\d+)?|part(-[mr])?-\\d{5}");

    /** How bcp writes an empty string. */
    private static final Pattern ZERO_BYTE_FIELD = Pattern.compile("(?<![^,;|\\t\\r\\n])\\x00(?![^,;|\\t\\r\\n])");

    private final DecompressedFile content;
    private final String name;
    private final ReadSettings settings;
    private final Set<String> known;
    private final boolean wholeFile;
    private final Charset encoding;
    private final boolean startsWithMark;
    private final TextSample sample;
    private final List<Message> notes = new ArrayList<>();
    private FeedRecords.Start feedStart = FeedRecords.Start.NO_FEED;

    private StructureDetector(
            DecompressedFile content, TextStream stream, ReadSettings settings, Set<String> known, boolean wholeFile) {
        this.settings = settings;
        this.content = content;
        this.known = known;
        this.wholeFile = wholeFile;
        name = content.file().name();
        encoding = stream.encoding();
        startsWithMark = stream.startsWithMark();
        sample = new TextSample(name, stream::read, content.maxBytes());
    }

    /**
     * Reads the start of the file.
     *
     * @param wholeFile false for another format's first rows, of which only titles and a header are wanted
     */
    public static TextStructure detect(
            DecompressedFile content, ReadSettings settings, Collection<String> knownNames, boolean wholeFile) {
        Set<String> known = new HashSet<>();
        for (String knownName : knownNames) {
            known.add(knownName.strip().toLowerCase(Locale.ROOT));
        }
        try (TextStream stream = new TextStream(content, settings.encoding())) {
            return new StructureDetector(content, stream, settings, known, wholeFile).detect();
        }
    }

    private TextStructure detect() {
        refuseBinary();
        TextFormat format = TextFormat.of(settings.format());
        if (wholeFile && format == TextFormat.CSV && !isPartFile()) {
            skipHeaderRecord();
        }
        String declared = skipLeadingLines(format == TextFormat.CSV);
        if (settings.delimiter() == null && (settings.format() == null || format != TextFormat.CSV)) {
            SqlOutputCheck.refuse(content, sample.start(TextSample.FIRST_BYTES));
        }
        if (format != TextFormat.CSV) {
            return dump(format);
        }
        String delimiter = settings.delimiter() != null ? settings.delimiter() : declared;
        if (delimiter == null && "tsv".equals(settings.format())) {
            delimiter = "\t";
        }
        AlignedTable aligned = findAligned(delimiter);
        return aligned == null ? delimited(delimiter, null) : rewritten(aligned);
    }

    private void skipHeaderRecord() {
        feedStart = FeedRecords.start(sample.lines());
        if (feedStart == FeedRecords.Start.CONTROL_RECORD && settings.skipLines() == null) {
            if (settings.footerLines() == 0) {
                requireTrailerRecord();
            }
            sample.skipLines(1);
            notes.add(Message.of(
                    "Skipped line 1, which is a feed's header record; ",
                    Option.SKIP_LINES.with("0"),
                    " overrules that."));
        }
    }

    private void requireTrailerRecord() {
        try (TextStream stream = new TextStream(content, settings.encoding())) {
            if (!FeedRecords.isTrailer(SkippedFooter.find(stream, 0, 1).text())) {
                throw TextRefusals.atLine(
                        name,
                        1,
                        "this is like a feed's header record, but no trailer record ends the file, so it may be cut",
                        " off. If it is whole, use ",
                        Option.SKIP_LINES.with("1"),
                        " to skip this line, or ",
                        Option.SKIP_LINES.with("0"),
                        " to keep it.");
            }
        }
    }

    private TextStructure dump(TextFormat format) {
        TextStructure structure = DumpDetector.detect(sample, encoding, format, settings, known, notes);
        if (settings.mayHaveShortRows() && structure.dialect().fields() > 0) {
            structure = padded(structure, sample.rows(structure.dialect().withFields(TextDialect.ANY_FIELDS, 0)));
        }
        return settings.footerLines() == 0
                ? structure
                : withoutFooter(structure, sample.rows(structure.dialect().withFields(TextDialect.ANY_FIELDS, 0)));
    }

    private @Nullable AlignedTable findAligned(@Nullable String delimiter) {
        if (!wholeFile
                || settings.takesEveryLine()
                || settings.quote() != null
                || settings.escape() != null
                || settings.padsRows()
                || isPartFile()) {
            return null;
        }
        List<String> lines = sample.lines().stream()
                .map(new JoinedFileMarks(startsWithMark)::skip)
                .toList();
        AlignedTable ruled =
                Boolean.FALSE.equals(settings.header()) ? null : RuledTableFinder.find(sample, lines, delimiter);
        return ruled != null || !(delimiter == null || delimiter.equals(" "))
                ? ruled
                : SpacedTableFinder.find(sample, lines, delimiter != null, known.size());
    }

    /** Detects the rest in the CSV that the table is rewritten as. */
    private TextStructure rewritten(AlignedTable table) {
        Boolean header = table.header() == null ? settings.header() : Boolean.TRUE;
        ReadSettings csv = ReadSettings.builder()
                .format("csv")
                .delimiter(",")
                .quote("\"")
                .encoding(encoding)
                .header(header)
                .skipLines(settings.skipLines())
                .footerLines(settings.footerLines())
                .build();
        try (TextStream stream = table.openAsCsv(content, encoding)) {
            StructureDetector detector = new StructureDetector(content, stream, csv, known, true);
            detector.notes.addAll(notes);
            if (table.firstLine() > sample.line()) {
                detector.notes.add(
                        Message.of("Skipped " + lines(sample.line(), table.firstLine() - 1) + " above the table."));
            }
            if (table.header() == null && hasEvenLines(sample.lines())) {
                detector.notes.add(widthsNote("are cut where all have a space"));
            }
            detector.sample.skipLines(table.firstLine() - 1);
            return detector.delimited(",", table);
        }
    }

    private boolean isPartFile() {
        return PART_FILE.matcher(content.plainName()).matches();
    }

    private TextStructure delimited(@Nullable String delimiter, @Nullable AlignedTable aligned) {
        boolean partFile = isPartFile();
        DialectFinder finder = new DialectFinder(
                sample,
                partFile ? withoutTitles() : settings,
                known,
                delimiter != null ? delimiter : usualDelimiter(),
                startsWithMark);
        DialectCandidate candidate = delimiter != null ? finder.findQuote() : finder.findDelimiterAndQuote();
        if (candidate.table().isEmpty()) {
            TextDialect dialect = candidate.dialect().withFields(0, 0);
            return TextStructure.withoutHeader(encoding, dialect, sample.position(), sample.line(), notes);
        }
        boolean controlA = candidate.dialect().delimiter().equals(TextDialect.CONTROL_A);
        HeaderDetector headers = new HeaderDetector(content, sample, encoding, settings, known, wholeFile, notes);
        boolean header = headers.hasHeader(candidate, partFile);
        boolean oneHiveColumn = partFile && delimiter == null && candidate.width() == 1;
        if (!header && settings.format() == null && (controlA || oneHiveColumn)) {
            return dump(TextFormat.HIVE);
        }
        candidate.table().get(0).refuseTooManyFields(name);
        noteTitles(candidate);
        TextStructure structure =
                (header ? headers.withHeader(candidate) : headers.withoutHeader(candidate)).withAligned(aligned);
        if (settings.mayHaveShortRows()) {
            structure = padded(structure, candidate.table());
        } else if (aligned == null && delimiter == null && candidate.width() == 1 && hasEvenLines(sample.lines())) {
            structure = structure.withNote(widthsNote("are read as one column"));
        }
        if (settings.footerLines() > 0) {
            structure = withoutFooter(structure, candidate.table());
        }
        return wholeFile && !partFile && !settings.takesEveryLine()
                ? withEndRules(structure, candidate.table())
                : structure;
    }

    /** A header says how many fields a whole row has. Otherwise the table's columns or the longest of the first rows do. */
    private TextStructure padded(TextStructure structure, List<SampleRow> sampled) {
        if (!settings.padsRows()) {
            return withShortDeletes(structure, sampled);
        }
        int fields = structure.dialect().fields();
        if (structure.header().names() == null) {
            int longest = sampled.stream().mapToInt(SampleRow::count).max().orElse(fields);
            fields = settings.paddedFields() > 0
                    ? settings.paddedFields()
                    : Math.max(fields, longest - structure.dialect().rows().trailingDelimiters());
        }
        return structure.paddedTo(fields, null);
    }

    /** With no header, the other rows say how many fields a whole row has. If the first are all deletes, the table does. */
    private TextStructure withShortDeletes(TextStructure structure, List<SampleRow> sampled) {
        ShortDeletes deletes = ShortDeletes.of(settings, structure.header().names());
        if (deletes == null) {
            return structure;
        }
        int fields = structure.dialect().fields();
        if (structure.header().names() == null) {
            int operation = deletes.operationField();
            // A first line with no known code may be a header, which is yet to be detected.
            List<SampleRow> whole = sampled.stream()
                    .filter(row -> operation < row.count()
                            && (row.line() == sampled.get(0).line()
                                    ? !deletes.isDelete(row.text(operation))
                                    : deletes.isWrite(row.text(operation))))
                    .toList();
            fields = Math.max(
                    fields,
                    whole.isEmpty()
                            ? settings.paddedFields()
                            : DialectCandidate.commonWidth(whole)
                                    - structure.dialect().rows().trailingDelimiters());
        }
        return structure.paddedTo(fields, deletes);
    }

    /** Not so for a list of codes or dates, which have no run of spaces. */
    private static boolean hasEvenLines(List<String> lines) {
        return lines.size() > 1
                && lines.stream().allMatch(line -> line.length() == lines.get(0).length())
                && lines.stream().anyMatch(line -> line.contains("  "));
    }

    private static Message widthsNote(String reading) {
        return Message.of(
                "The lines all have one length, and " + reading
                        + ". If they hold fields of fixed widths, give those with ",
                Option.WIDTHS.with("4,10,8"),
                ".");
    }

    private TextStructure withoutFooter(TextStructure structure, List<SampleRow> sampled) {
        TextStructure cut = structure.withoutFooter(content, settings.footerLines(), body(structure, sampled));
        String row = cut.end().rowInFooter();
        return feedStart != FeedRecords.Start.NO_FEED && row != null && FeedRecords.isTrailer(row)
                ? cut.withFooter(cut.endPosition(), null)
                : cut;
    }

    private TextStructure withEndRules(TextStructure structure, List<SampleRow> sampled) {
        List<SampleRow> rows = body(structure, sampled);
        RowPattern pattern = RowPattern.ofLeadingRows(rows, structure.dialect().fields());
        if (feedStart != FeedRecords.Start.NO_FEED) {
            pattern = pattern.asFeed();
        }

        TextStructure ruled =
                structure.withEndRules(TableEndFilter.Rules.of(pattern, rows, settings.skipLines() == null));
        boolean printed = structure.aligned() != null
                || ClientMessages.endWithRowCount(sample.lines())
                || (sampled.size() > 1 && HeaderRows.isDashes(sampled.get(1)));
        return printed && rows.stream().anyMatch(row -> row.hasCell("NULL"))
                ? ruled.withNote(Message.of(
                        "SQL clients print NULL as a word, which a text column keeps. ",
                        Option.NULL.with("NULL"),
                        " loads it as NULL."))
                : ruled;
    }

    private static List<SampleRow> body(TextStructure structure, List<SampleRow> sampled) {
        return sampled.stream()
                .filter(row ->
                        row.position() >= structure.start().position() && row.position() < structure.endPosition())
                .toList();
    }

    private ReadSettings withoutTitles() {
        return settings.toBuilder().skipLines(0).sheet(null).build();
    }

    private void refuseBinary() {
        if (settings.delimiter() != null || settings.format() != null) {
            return;
        }
        String start = ZERO_BYTE_FIELD.matcher(sample.start(1024)).replaceAll("");
        int controls = 0;
        for (int i = 0; i < start.length(); i++) {
            char character = start.charAt(i);
            // Hive separates with the first three control characters.
            boolean usual = (character >= 1 && character <= 3) || (character >= '\t' && character <= '\r');
            controls += character < ' ' && !usual ? 1 : 0;
        }
        if (controls >= 3 && 20 * controls > start.length()) {
            throw new RefusedException(Message.of(
                    name + " holds binary data, not delimited text. If it is UTF-16 with no byte-order mark, use ",
                    Option.ENCODING.with("UTF-16LE"),
                    "; if it is text after all, name its ",
                    Option.DELIMITER,
                    "."));
        }
    }

    /** Skips the lines that the user named, or else Excel's sep= line, and returns the delimiter in that. */
    private @Nullable String skipLeadingLines(boolean mayDeclare) {
        Matcher separator = SEPARATOR_LINE.matcher(sample.start(256));
        String declared = mayDeclare && separator.lookingAt() ? separator.group(1) : null;
        Integer lines = settings.skipLines();
        if (lines == null && declared != null) {
            sample.skipLines(1);
            notes.add(Message.of("Skipped line 1, which names the delimiter."));
        } else if (lines != null && lines > 0) {
            sample.skipLines(lines);
            notes.add(Message.of("Skipped ", lines(1, lines), ", as ", Option.SKIP_LINES, " asks."));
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

    private void noteTitles(DialectCandidate candidate) {
        long last = candidate.table().get(0).line() - 1;
        if (last >= sample.line()) {
            Message what = candidate.titles().isEmpty()
                    ? Message.of(", with nothing in ", last == sample.line() ? "it." : "them.")
                    : Message.of(" as a title or comment; ", Option.SKIP_LINES, " overrules that.");
            notes.add(Message.of("Skipped ", lines(sample.line(), last), what));
        }
    }

    private static String lines(long first, long last) {
        return first == last ? "line " + first : "lines " + first + " to " + last;
    }
}
