package io.lading.internal.source.sqoop;

import io.lading.spi.RowBatch.Fault;
import org.jspecify.annotations.Nullable;

/** One scan of a stretch of text that starts at a row. A row that may depend on what follows is left for the next. */
final class SqoopRowScanner {
    private static final int UNFINISHED = -1;

    private static final Fault OPEN_QUOTE =
            new Fault("An enclosure is not closed.", "Close it, or name no enclosure if that character is plain text.");
    private static final Fault TEXT_AFTER_QUOTE = new Fault(
            "Text follows the end of an enclosure.",
            "Escape the character; if the file doubles it, name it as the escape too.");
    private static final Fault LAST_ESCAPE = new Fault("The file ends with an escape.", "Remove it, or double it.");

    private final SqoopDelimiters marks;
    private final SqoopCells cells;
    private final SqoopTextBatch batch;
    private final byte[] bytes;
    private final int end;

    /** What is found from here on may look different once more text is read. */
    private final int unsure;

    private int lines;

    // The state of the row being scanned.
    private boolean escaped;
    private boolean mayHoldBreaks;

    SqoopRowScanner(SqoopDelimiters marks, SqoopCells cells, SqoopTextBatch batch, int end, boolean endOfFile) {
        this.marks = marks;
        this.cells = cells;
        this.batch = batch;
        this.end = end;
        bytes = batch.bytes();
        unsure = endOfFile ? Integer.MAX_VALUE : end - marks.delimiter.length - marks.terminator.length - 2;
        // Every search stops at this, so none has to watch for the end.
        bytes[end] = '\n';
    }

    /** Fills the batch, and returns where the next row starts. */
    int run() {
        int at = 0;
        while (at < end) {
            int next = row(at);
            if (next == UNFINISHED) {
                break;
            }
            at = next;
        }
        return at;
    }

    int lines() {
        return lines;
    }

    private int row(int start) {
        batch.beginRow();
        mayHoldBreaks = false;
        Fault fault = null;
        int count = 0;
        int at = start;
        while (true) {
            boolean quoted = bytes[at] == marks.quote;
            int from = quoted ? at + 1 : at;
            escaped = false;
            int to = quoted ? closingQuote(from) : endOfBareField(from);
            int after = quoted ? to + 1 : to;
            if (after >= unsure) {
                return UNFINISHED;
            }
            mayHoldBreaks |= quoted || escaped;
            if (after > end) {
                return broken(start, from, quoted ? OPEN_QUOTE : LAST_ESCAPE);
            }
            boolean goesOn = marks.isDelimiter(bytes, after);
            if (!goesOn && !marks.endsRow(bytes, after)) {
                return broken(start, from, TEXT_AFTER_QUOTE);
            }
            if (fault == null && count < cells.count()) {
                fault = cells.add(batch, count, from, to, quoted, escaped);
            }
            count++;
            if (!goesOn) {
                return endRow(start, after, count == cells.count() ? fault : miscounted(count, after == start));
            }
            at = after + marks.delimiter.length;
        }
    }

    private int endOfBareField(int from) {
        int at = marks.find(bytes, from);
        while (!marks.isDelimiter(bytes, at) && !marks.endsRow(bytes, at)) {
            if (bytes[at] == marks.escape) {
                escaped = true;
                at = at + 1 == end ? end + 1 : afterCharacter(at + 1);
            } else {
                at++;
            }
            if (at > end) {
                return at;
            }
            at = marks.find(bytes, at);
        }
        return at;
    }

    private int closingQuote(int from) {
        int at = from;
        while (at < end) {
            boolean isQuote = bytes[at] == marks.quote;
            if (isQuote && !(marks.doublesQuotes && bytes[at + 1] == marks.quote)) {
                return at;
            }
            if (isQuote || bytes[at] == marks.escape) {
                escaped = true;
                at++;
            }
            at++;
        }
        return end;
    }

    /** A field that is not properly closed has no claim on later lines. */
    private int broken(int start, int from, Fault fault) {
        int at = from;
        while (!marks.endsRow(bytes, at)) {
            at++;
        }
        return at >= unsure ? UNFINISHED : endRow(start, at, fault);
    }

    private int endRow(int start, int rowEnd, @Nullable Fault fault) {
        batch.addRow(start, rowEnd, lines, fault);
        for (int at = start; mayHoldBreaks && at < rowEnd; at = afterCharacter(at)) {
            lines += bytes[at] == '\n' || bytes[at] == '\r' ? 1 : 0;
        }
        int next = marks.isTerminator(bytes, rowEnd) ? rowEnd + marks.terminator.length : rowEnd;
        if (next < end && (bytes[next] == '\n' || bytes[next] == '\r')) {
            lines++;
            return afterCharacter(next);
        }
        return next;
    }

    /** A CRLF counts as one. */
    private int afterCharacter(int at) {
        return bytes[at] == '\r' && at + 1 < end && bytes[at + 1] == '\n' ? at + 2 : at + 1;
    }

    private Fault miscounted(int count, boolean empty) {
        return empty
                ? new Fault("The line is empty.", "Remove it.")
                : new Fault(
                        "The row has " + count + (count == 1 ? " field" : " fields") + " instead of " + cells.count()
                                + ".",
                        "Check the delimiter and --columns, and enclose or escape any value that holds the delimiter"
                                + " or a line break.");
    }
}
