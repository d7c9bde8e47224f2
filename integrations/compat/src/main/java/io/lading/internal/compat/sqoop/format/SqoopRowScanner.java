package io.lading.internal.compat.sqoop.format;

import io.lading.Message;
import io.lading.Option;
import io.lading.spi.RowBatch.Fault;
import org.jspecify.annotations.Nullable;

/** One scan of a block of text that starts at a row. A row that may depend on what follows is left for the next. */
final class SqoopRowScanner {
    private static final int UNFINISHED = -1;

    private static final Fault OPEN_QUOTE =
            new Fault("An enclosure is not closed.", "Close it, or name no enclosure if that character is plain text.");
    private static final Fault TEXT_AFTER_QUOTE = new Fault(
            "Text follows the end of an enclosure.",
            "Escape the character; if the file doubles it, name it as the escape too.");
    private static final Fault LAST_ESCAPE = new Fault("The file ends with an escape.", "Remove it, or double it.");

    private static final Message CHECK_FIELD_COUNT = Message.of(
            "Check the delimiter and ",
            Option.COLUMNS,
            ", and enclose or escape any value that holds the delimiter or a line break.");

    private final SqoopDelimiters delimiters;
    private final SqoopCells cells;
    private final SqoopTextBatch batch;
    private final byte[] bytes;
    private final int end;

    /** What is found from here on may look different once more text is read. */
    private final int lookaheadLimit;

    private int lines;

    // The state of the row being scanned.
    private boolean escaped;
    private boolean mayHoldBreaks;

    SqoopRowScanner(SqoopDelimiters delimiters, SqoopCells cells, SqoopTextBatch batch, int end, boolean endOfFile) {
        this.delimiters = delimiters;
        this.cells = cells;
        this.batch = batch;
        this.end = end;
        bytes = batch.bytes();
        lookaheadLimit =
                endOfFile ? Integer.MAX_VALUE : end - delimiters.delimiter.length - delimiters.terminator.length - 2;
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
            boolean quoted = bytes[at] == delimiters.quote;
            int from = quoted ? at + 1 : at;
            escaped = false;
            int to = quoted ? closingQuote(from) : endOfBareField(from);
            int after = quoted ? to + 1 : to;
            if (after >= lookaheadLimit) {
                return UNFINISHED;
            }
            mayHoldBreaks |= quoted || escaped;
            if (after > end) {
                return malformedRow(start, from, quoted ? OPEN_QUOTE : LAST_ESCAPE);
            }
            boolean hasNextField = delimiters.isDelimiter(bytes, after);
            if (!hasNextField && !delimiters.endsRow(bytes, after)) {
                return malformedRow(start, from, TEXT_AFTER_QUOTE);
            }
            if (fault == null && count < cells.count()) {
                fault = cells.add(batch, count, from, to, quoted, escaped);
            }
            count++;
            if (!hasNextField) {
                return endRow(start, after, count == cells.count() ? fault : wrongFieldCount(count, after == start));
            }
            at = after + delimiters.delimiter.length;
        }
    }

    private int endOfBareField(int from) {
        int at = delimiters.find(bytes, from);
        while (!delimiters.isDelimiter(bytes, at) && !delimiters.endsRow(bytes, at)) {
            if (bytes[at] == delimiters.escape) {
                escaped = true;
                at = at + 1 == end ? end + 1 : afterCharacter(at + 1);
            } else {
                at++;
            }
            if (at > end) {
                return at;
            }
            at = delimiters.find(bytes, at);
        }
        return at;
    }

    private int closingQuote(int from) {
        int at = from;
        while (at < end) {
            boolean isQuote = bytes[at] == delimiters.quote;
            if (isQuote && !(delimiters.doublesQuotes && bytes[at + 1] == delimiters.quote)) {
                return at;
            }
            if (isQuote || bytes[at] == delimiters.escape) {
                escaped = true;
                at++;
            }
            at++;
        }
        return end;
    }

    /** A row with a field that is not properly closed ends with its line, so that the later rows are still read. */
    private int malformedRow(int start, int from, Fault fault) {
        int at = from;
        while (!delimiters.endsRow(bytes, at)) {
            at++;
        }
        return at >= lookaheadLimit ? UNFINISHED : endRow(start, at, fault);
    }

    private int endRow(int start, int rowEnd, @Nullable Fault fault) {
        batch.addRow(start, rowEnd, lines, fault);
        for (int at = start; mayHoldBreaks && at < rowEnd; at = afterCharacter(at)) {
            lines += bytes[at] == '\n' || bytes[at] == '\r' ? 1 : 0;
        }
        int next = delimiters.isTerminator(bytes, rowEnd) ? rowEnd + delimiters.terminator.length : rowEnd;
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

    private Fault wrongFieldCount(int count, boolean empty) {
        return empty
                ? new Fault("The line is empty.", "Remove it.")
                : new Fault(
                        "The row has " + count + (count == 1 ? " field" : " fields") + " instead of " + cells.count()
                                + ".",
                        CHECK_FIELD_COUNT);
    }
}
