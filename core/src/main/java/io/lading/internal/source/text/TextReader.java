package io.lading.internal.source.text;

import io.lading.internal.source.DecompressedFile;
import io.lading.spi.FileSplit;
import io.lading.spi.InputFile;
import io.lading.spi.ReadSettings;
import io.lading.spi.RowReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A file of delimited text. Its batches and raw rows are UTF-8, whatever the file's encoding. */
public final class TextReader implements RowReader {
    private final DecompressedFile content;
    private final Layout layout;
    private final boolean isStretch;
    private final @Nullable TableEnd tableEnd;
    private volatile List<String> notes;

    private TextReader(DecompressedFile content, Layout layout, boolean isStretch, @Nullable TableEnd tableEnd) {
        this.isStretch = isStretch;
        this.content = content;
        this.layout = layout;
        this.tableEnd = tableEnd;
        this.notes = layout.notes();
    }

    private static TextReader of(DecompressedFile content, Layout layout) {
        TextReader plain = new TextReader(content, layout, false, null);
        TableEnd.Rules rules = layout.end().rules();
        return rules == null
                ? plain
                : new TextReader(
                        content,
                        layout,
                        false,
                        new TableEnd(plain, rules, from -> Footer.linesFrom(content, layout, from)));
    }

    /** Detects what {@code settings} leave open, from the start of the file. */
    public static RowReader open(DecompressedFile content, ReadSettings settings, Collection<String> knownNames) {
        return of(content, Detector.detect(content, settings, knownNames, true));
    }

    /** For another format's first rows, written as text: finds titles and a header of one row, and no totals. */
    public static RowReader open(InputFile firstRows, ReadSettings settings, Collection<String> knownNames) {
        DecompressedFile content = DecompressedFile.of(firstRows);
        return of(content, Detector.detect(content, settings, knownNames, false));
    }

    @Override
    public InputFile file() {
        return content.file();
    }

    @Override
    public int fieldCount() {
        return layout.dialect().fields();
    }

    @Override
    public @Nullable List<String> header() {
        return layout.header();
    }

    @Override
    public String description() {
        if (fieldCount() == 0) {
            return "empty";
        }
        String encoding = layout.encoding().equals(StandardCharsets.UTF_8) ? "" : ", " + layout.encoding();
        return content.describe((layout.aligned() == null ? layout.dialect().describe() : "aligned columns") + encoding)
                + (header() == null ? ", with no header" : ", with a header");
    }

    @Override
    public List<String> notes() {
        return tableEnd == null
                ? notes
                : Stream.concat(notes.stream(), tableEnd.notes().stream()).toList();
    }

    @Override
    public @Nullable String rowInFooter() {
        return layout.end().rowInFooter();
    }

    @Override
    public byte[] rawHeader() {
        return layout.rawHeader().getBytes(StandardCharsets.UTF_8);
    }

    @Override
    public ReadSettings rawSettings() {
        Dialect dialect = layout.dialect();
        return new ReadSettings(
                dialect.style() == DumpRules.CSV && dialect.delimiter().equals("\t") ? "tsv" : dialect.style().format,
                dialect.delimiter(),
                Dialect.spell(dialect.quote()),
                Dialect.spell(dialect.escape()),
                StandardCharsets.UTF_8,
                header() != null,
                0,
                null);
    }

    @Override
    public Map<String, List<String>> rawOptions() {
        Dialect dialect = layout.dialect();
        return dialect.escapesMarksOnly() && dialect.escape() != Dialect.NONE
                ? Map.of("--escape-marks-only", List.of())
                : Map.of();
    }

    @Override
    public Pass read(int batchBytes) {
        return new TextPass(content, layout, isStretch, batchBytes, tableEnd, this::completeNotes);
    }

    @Override
    public List<FileSplit> stretches(long bytes) {
        return layout.aligned() == null && TextStream.canSeek(content, layout.encoding())
                ? FileSplit.byScanning(this, bytes)
                : List.of();
    }

    @Override
    public RowReader within(FileSplit stretch) {
        return new TextReader(content, layout.within(stretch), true, tableEnd);
    }

    private void completeNotes(Cursor cursor) {
        List<String> all = new ArrayList<>(layout.notes());
        long empty = cursor.emptyLines();
        if (empty > 0) {
            all.add("Passed over " + empty + (empty == 1 ? " empty line." : " empty lines."));
        }
        long delimited = cursor.delimiterLines();
        if (delimited > 0 && layout.aligned() != null) {
            all.add("Skipped " + delimited + (delimited == 1 ? " line" : " lines") + " of dashes or repeated headers.");
        } else if (delimited > 0) {
            all.add("Passed over " + delimited + (delimited == 1 ? " line" : " lines") + " of only delimiters.");
        }
        long headers = cursor.headerLines();
        if (headers > 0) {
            all.add("Passed over " + headers + (headers == 1 ? " line that repeats" : " lines that repeat")
                    + " the header; --header overrules that.");
        }
        if (cursor.hasZeroByteField() && layout.dialect().style() == DumpRules.CSV) {
            all.add("Some fields are a single zero byte, and are loaded as that. If SQL Server's bcp wrote the file,"
                    + " they are empty strings: use " + bcpOptions() + ".");
        }
        notes = List.copyOf(all);
    }

    private String bcpOptions() {
        String delimiter = layout.dialect().delimiter();
        return "--format bcp" + (delimiter.equals("\t") ? "" : " --delimiter '" + delimiter + "'")
                + (header() == null ? "" : " --header");
    }
}
