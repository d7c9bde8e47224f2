package io.lading.internal.source.text;

import io.lading.internal.source.DecompressedFile;
import io.lading.spi.FileSplit;
import java.nio.charset.Charset;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that detection settles about a file.
 *
 * @param aligned null unless the text is rewritten as CSV, to which the dialect and the positions then apply
 * @param rawHeader the header as one row, with a line break; empty if there is none
 * @param bodyPosition where the rows start in the file's text as UTF-8
 * @param notes sentences on what lies outside the rows
 */
record Layout(
        Charset encoding,
        @Nullable AlignedTable aligned,
        Dialect dialect,
        @Nullable List<String> header,
        String rawHeader,
        long bodyPosition,
        long bodyLine,
        End end,
        List<String> notes) {
    static final long NO_END = Long.MAX_VALUE;

    /**
     * Where the rows end.
     *
     * @param position where the footer or the next stretch starts, or {@link #NO_END}
     * @param rowInFooter a line of the footer that reads as a row
     * @param rules null if every line up to there is a row
     */
    record End(long position, @Nullable String rowInFooter, TableEnd.@Nullable Rules rules) {
        static final End OF_FILE = new End(NO_END, null, null);
    }

    /** @param last the header's last row */
    static Layout withHeader(
            Charset encoding, Dialect dialect, List<String> names, String raw, SampleRow last, List<String> notes) {
        return new Layout(
                encoding,
                null,
                dialect,
                names,
                raw + "\n",
                last.nextPosition(),
                last.nextLine(),
                End.OF_FILE,
                List.copyOf(notes));
    }

    static Layout withoutHeader(Charset encoding, Dialect dialect, long position, long line, List<String> notes) {
        return new Layout(encoding, null, dialect, null, "", position, line, End.OF_FILE, List.copyOf(notes));
    }

    /** The text that the positions count in. */
    TextStream open(DecompressedFile content) {
        return new TextStream(content, encoding, aligned);
    }

    long endPosition() {
        return end.position;
    }

    Layout withAligned(@Nullable AlignedTable table) {
        return new Layout(encoding, table, dialect, header, rawHeader, bodyPosition, bodyLine, end, notes);
    }

    Layout withFooter(long position, @Nullable String rowInFooter) {
        return with(bodyPosition, bodyLine, new End(position, rowInFooter, end.rules), notes);
    }

    Layout withEndRules(TableEnd.@Nullable Rules rules) {
        return with(bodyPosition, bodyLine, new End(end.position, end.rowInFooter, rules), notes);
    }

    Layout within(FileSplit stretch) {
        End sooner = new End(Math.min(end.position, stretch.to()), end.rowInFooter, end.rules);
        return with(stretch.from(), stretch.line(), sooner, notes);
    }

    Layout withNote(String note) {
        return with(
                bodyPosition,
                bodyLine,
                end,
                Stream.concat(notes.stream(), Stream.of(note)).toList());
    }

    private Layout with(long position, long line, End otherEnd, List<String> otherNotes) {
        return new Layout(encoding, aligned, dialect, header, rawHeader, position, line, otherEnd, otherNotes);
    }
}
