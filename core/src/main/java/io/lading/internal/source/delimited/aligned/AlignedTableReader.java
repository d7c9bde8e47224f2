package io.lading.internal.source.delimited.aligned;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.lading.internal.source.delimited.sample.ClientMessages;
import io.lading.internal.source.delimited.sample.TextSample;
import io.lading.internal.source.delimited.scan.CsvField;
import io.lading.internal.source.file.BulkStream;
import io.lading.internal.source.file.ReadFailure;
import io.lading.internal.source.text.ByteReader;
import io.lading.internal.source.text.TextRefusals;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rewrites an {@link AlignedTable} as CSV, line for line, so that all later steps and line numbers apply to it. */
final class AlignedTableReader implements ByteReader {
    /** Stands for dashes or a repeated header. A line of only delimiters is no row, even in a file of one column. */
    private static final String NO_ROW = ",";

    private final String fileName;
    private final AlignedTable table;
    private final JoinedFileMarks marks;
    private final BufferedReader lines;

    private ByteBuffer rewritten = ByteBuffer.allocate(0);
    private long line;
    private boolean afterHeader;
    private boolean closed;

    AlignedTableReader(String fileName, AlignedTable table, ByteReader text, boolean startsWithMark) {
        this.fileName = fileName;
        this.table = table;
        marks = new JoinedFileMarks(startsWithMark);
        BulkStream stream = new BulkStream() {
            @Override
            protected int readSome(byte[] into, int offset, int length) {
                int count = text.read(into, offset, length);
                return count == 0 ? -1 : count;
            }
        };
        // Each line is decoded by itself, so that bad bytes are reported with their line.
        lines = new BufferedReader(new InputStreamReader(stream, ISO_8859_1));
    }

    @Override
    public int read(byte[] into, int offset, int length) {
        int count = 0;
        while (count < length && (rewritten.hasRemaining() || readLine())) {
            int step = Math.min(length - count, rewritten.remaining());
            rewritten.get(into, offset + count, step);
            count += step;
        }
        return count;
    }

    private boolean readLine() {
        try {
            String bytes = lines.readLine();
            if (bytes == null) {
                return false;
            }
            String csv = ++line < table.firstLine()
                    ? ""
                    : rewrite(marks.skip(
                            UTF_8.newDecoder().decode(ISO_8859_1.encode(bytes)).toString()));
            rewritten = ByteBuffer.wrap((csv + "\n").getBytes(UTF_8));
            return true;
        } catch (CharacterCodingException e) {
            throw TextRefusals.undecodable(fileName, line, "UTF-8");
        } catch (IOException e) {
            throw ReadFailure.of(fileName, e);
        }
    }

    private String rewrite(String text) {
        if (text.isBlank()) {
            // sqlite3 and SQL*Plus put an empty line after a row that they have wrapped.
            closed |= table.header() != null;
            return "";
        }
        if (text.equals(table.header())) {
            afterHeader = true;
            closed = false;
            return line == table.firstLine() ? write(text, table.cutter().cut(text)) : NO_ROW;
        }
        boolean underlines = afterHeader;
        afterHeader = false;
        if (table.header() != null
                && AlignedTable.isRule(text)
                && (underlines || text.matches(".*[-=\u2500\u2550]{3}.*"))) {
            // What follows further dashes is a total or another table.
            closed = !underlines;
            return NO_ROW;
        }
        if (table.cutter().continues(text)) {
            throw TextRefusals.atLine(
                    fileName,
                    line,
                    "a value goes on in the next line. Export the rows as CSV instead, as with psql --csv.");
        }
        boolean noRow =
                closed || ClientMessages.isMessage(text) || (table.header() == null && TextSample.isComment(text));
        return write(text, noRow ? null : table.cutter().cut(text));
    }

    /** A line that has no cells becomes one field, and so a bad row or a footer. */
    private static String write(String text, @Nullable List<String> cells) {
        if (cells == null) {
            return CsvField.of(text.strip());
        }
        boolean empty = cells.stream().allMatch(String::isEmpty);
        return (empty ? "\\N" : "") + cells.stream().map(CsvField::of).collect(joining(","));
    }
}
