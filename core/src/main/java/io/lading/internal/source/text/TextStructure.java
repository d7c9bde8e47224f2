package io.lading.internal.source.text;

import io.lading.Message;
import io.lading.internal.source.file.DecompressedFile;
import io.lading.spi.FileSplit;
import java.nio.charset.Charset;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a text file is written, and where its rows start and end.
 *
 * @param aligned null unless the text is rewritten as CSV, to which the dialect and the positions then apply
 * @param rawHeader the header as one row, with a line break; empty if there is none
 * @param bodyPosition where the rows start in the file's text as UTF-8
 * @param notes sentences on what lies outside the rows
 */
record TextStructure(
        Charset encoding,
        @Nullable AlignedTable aligned,
        TextDialect dialect,
        @Nullable List<String> header,
        String rawHeader,
        long bodyPosition,
        long bodyLine,
        End end,
        List<Message> notes) {
    static final long NO_END = Long.MAX_VALUE;

    /**
     * Where the rows end.
     *
     * @param position where the footer or the next split starts, or {@link #NO_END}
     * @param rowInFooter a line of the footer that reads as a row
     * @param rules null if every line up to there is a row
     */
    record End(long position, @Nullable String rowInFooter, TableEndFilter.@Nullable Rules rules) {
        static final End OF_FILE = new End(NO_END, null, null);
    }

    /** @param last the header's last row */
    static TextStructure withHeader(
            Charset encoding,
            TextDialect dialect,
            List<String> names,
            String raw,
            SampleRow last,
            List<Message> notes) {
        return new TextStructure(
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

    static TextStructure withoutHeader(
            Charset encoding, TextDialect dialect, long position, long line, List<Message> notes) {
        return new TextStructure(encoding, null, dialect, null, "", position, line, End.OF_FILE, List.copyOf(notes));
    }

    /** The text that the positions count in. */
    TextStream open(DecompressedFile content) {
        return new TextStream(content, encoding, aligned);
    }

    long endPosition() {
        return end.position;
    }

    TextStructure withAligned(@Nullable AlignedTable table) {
        return new TextStructure(encoding, table, dialect, header, rawHeader, bodyPosition, bodyLine, end, notes);
    }

    TextStructure withFooter(long position, @Nullable String rowInFooter) {
        return with(bodyPosition, bodyLine, new End(position, rowInFooter, end.rules), notes);
    }

    TextStructure withEndRules(TableEndFilter.@Nullable Rules rules) {
        return with(bodyPosition, bodyLine, new End(end.position, end.rowInFooter, rules), notes);
    }

    TextStructure within(FileSplit split) {
        End sooner = new End(Math.min(end.position, split.to()), end.rowInFooter, end.rules);
        return with(split.from(), split.line(), sooner, notes);
    }

    TextStructure withNote(Message note) {
        return with(
                bodyPosition,
                bodyLine,
                end,
                Stream.concat(notes.stream(), Stream.of(note)).toList());
    }

    private TextStructure with(long position, long line, End otherEnd, List<Message> otherNotes) {
        return new TextStructure(encoding, aligned, dialect, header, rawHeader, position, line, otherEnd, otherNotes);
    }
}
