package io.lading.internal.source.delimited.aligned;

import io.lading.internal.source.file.DecompressedFile;
import io.lading.internal.source.text.TextStream;
import java.nio.charset.Charset;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A table that was printed for people: its values are padded with spaces so that the columns line up.
 *
 * @param firstLine that of its header or first row
 * @param header the line above the dashes, or null if the table has no dashes
 */
public record AlignedTable(
        ColumnCutter cutter, long firstLine, @Nullable String header) {
    /** Dashes, and what joins them. U+2500 to U+257F draw boxes. */
    private static final Pattern RULE = Pattern.compile("(?=.*[-=\u2500\u2550])[-=+|:,;\t \u2500-\u257f]++");

    /** Whether the line is one that underlines a header or closes a box. */
    static boolean isRule(String line) {
        return RULE.matcher(line).matches();
    }

    /** The file's text, with this table rewritten as CSV. */
    public TextStream openAsCsv(DecompressedFile content, Charset encoding) {
        return new TextStream(
                content,
                encoding,
                (text, startsWithMark) -> new AlignedTableReader(content.file().name(), this, text, startsWithMark));
    }
}
