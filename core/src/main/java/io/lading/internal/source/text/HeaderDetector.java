package io.lading.internal.source.text;

import io.lading.internal.source.DecompressedFile;
import io.lading.spi.ReadSettings;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * The step of the {@link Detector} that settles whether a table has a header, and how many fields its rows have.
 *
 * @param wholeFile false if only a header of one row is wanted
 * @param notes the detector's, to which it adds
 */
record HeaderDetector(
        DecompressedFile content,
        Sample sample,
        Charset encoding,
        ReadSettings settings,
        Set<String> known,
        boolean wholeFile,
        List<String> notes) {
    boolean hasHeader(DialectCandidate reading, boolean partFile, boolean controlA) {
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
        if (table.size() > 1
                && !Detector.takesEveryLine(settings)
                && table.get(1).raw().contains("--")
                && Header.isDashes(table.get(1))
                && !first.hasValue()) {
            return true;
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
                    sample.fileName(),
                    first.line(),
                    "this could be a header or a row. Say which with --header or --no-header.");
        }
        if (evidence == HeaderEvidence.NONE
                && !hasUsualName(first)
                && (table.size() == 1
                        || HeaderEvidence.of(table.subList(1, table.size()), known) != HeaderEvidence.HEADER)) {
            notes.add("Took line " + first.line() + " for the header, though only its place suggests that. If it is"
                    + " a row, use --no-header.");
        }
        return evidence != HeaderEvidence.DATA;
    }

    private static boolean hasUsualName(SampleRow row) {
        return IntStream.range(0, row.count()).anyMatch(field -> ColumnNames.isUsual(row.text(field)));
    }

    /** Judges a line whose quoting is broken by its pieces. */
    private static boolean looksLikeData(SampleRow row, Dialect dialect) {
        for (String piece :
                row.raw().replace(Dialect.spell(dialect.quote()), "").split(Pattern.quote(dialect.delimiter()), -1)) {
            if (CellPattern.of(piece.strip()).isValue()) {
                return true;
            }
        }
        return false;
    }

    Layout withHeader(DialectCandidate reading) {
        SampleRow header = reading.table().get(0);
        Faults.refuseBrokenHeader(sample.fileName(), header, reading.dialect());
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
            if (wholeFile && !Detector.takesEveryLine(settings)) {
                head = head.withDashes(reading.table(), ClientMessages.endWithRowCount(sample.lines()));
            }
            if (wholeFile && settings.header() == null && fields > 1) {
                dialect = dialect.withHeader(head.raw());
                head = head.extended(reading.table(), dialect, known);
                askAboutSecondHeader(head, reading.table());
            }
            notes.addAll(head.notes());
            noteSecondHeader(rows.subList(head.rows() - 1, rows.size()));
            SampleRow last = reading.table().get(head.rows() - 1);
            return Layout.withHeader(encoding, dialect, head.names(), head.raw(), last, notes);
        } catch (CharacterCodingException e) {
            throw Faults.undecodable(sample.fileName(), header.line(), "UTF-8");
        }
    }

    /** Over columns of text, only its words tell a second row of names from a row of data. */
    private void askAboutSecondHeader(Header head, List<SampleRow> table) {
        if (head.rows() == 1
                && table.size() > 2
                && !HeaderEvidence.isKnownHeader(table.get(0), known)
                && Header.hasUsualNames(table.get(1), table.subList(2, table.size()))) {
            long line = table.get(1).line();
            throw Faults.refused(
                    sample.fileName(),
                    line,
                    "this could be a row or a second line of the header. Use --header if it is a row, or --skip-lines "
                            + (line - 1) + " to take the names from it.");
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

    Layout withoutHeader(DialectCandidate reading) {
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

    private Dialect withFields(DialectCandidate reading, int fields, int trailingDelimiters) {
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
}
