package io.lading.internal.source.delimited.aligned;

import org.jspecify.annotations.Nullable;

/** Skips the byte-order marks of printed tables that were joined, as by {@code cat}. One would shift its line's columns. */
public final class JoinedFileMarks {
    private final boolean fileStartsWithMark;
    private @Nullable String firstLine;

    public JoinedFileMarks(boolean fileStartsWithMark) {
        this.fileStartsWithMark = fileStartsWithMark;
    }

    /** Takes the lines in order. In a file with no mark at its start, one may begin a value, but not a header or dashes. */
    public String skip(String line) {
        if (firstLine == null) {
            firstLine = line;
        }
        if (!line.startsWith("\uFEFF")) {
            return line;
        }
        String rest = line.substring(1);
        return fileStartsWithMark || rest.equals(firstLine) || AlignedTable.isRule(rest) ? rest : line;
    }
}
