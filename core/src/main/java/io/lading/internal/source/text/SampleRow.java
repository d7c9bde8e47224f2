package io.lading.internal.source.text;

import io.lading.spi.CellKind;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** A row of the {@link TextSample}. A row with a fault has no fields. */
final class SampleRow {
    /** Detection needs no more of a cell or line than its start. */
    private static final int PREFIX_BYTES = 512;

    private final TextBatch batch;
    private final int row;
    private final int textLength;
    private final int count;

    SampleRow(TextBatch batch, int row, int textLength) {
        this.batch = batch;
        this.row = row;
        this.textLength = textLength;
        count = batch.faultCode(row) == 0 ? batch.cellCount(row) : 0;
    }

    int count() {
        return count;
    }

    int faultCode() {
        return batch.faultCode(row);
    }

    long line() {
        return batch.line(row);
    }

    long position() {
        return batch.position(row);
    }

    /** Where the line after the row starts. */
    long nextPosition() {
        int end = batch.rawEnd(row);
        byte[] bytes = batch.bytes();
        int next = Math.min(textLength, end + (bytes[end] == '\r' && bytes[end + 1] == '\n' ? 2 : 1));
        return position() + next - batch.rawStart(row);
    }

    long nextLine() {
        long line = line() + 1;
        byte[] bytes = batch.bytes();
        for (int at = batch.rawStart(row); at < batch.rawEnd(row); at++) {
            if (bytes[at] == '\n' || (bytes[at] == '\r' && bytes[at + 1] != '\n')) {
                line++;
            }
        }
        return line;
    }

    boolean endsWithReturn() {
        return batch.rawEnd(row) > batch.rawStart(row) && batch.bytes()[batch.rawEnd(row) - 1] == '\r';
    }

    /** The start of the row as written. */
    String raw() {
        return prefix(batch.rawStart(row), batch.rawEnd(row));
    }

    /** The start of a cell, without outer spaces. */
    String text(int field) {
        return prefix(batch.start(row, field), batch.end(row, field)).strip();
    }

    CellPattern pattern(int field) {
        return batch.kind(row, field) == CellKind.NULL ? CellPattern.NULL : CellPattern.of(text(field));
    }

    boolean isEmpty(int field) {
        return batch.start(row, field) == batch.end(row, field);
    }

    private boolean isQuoted(int field) {
        return batch.kind(row, field) == CellKind.QUOTED;
    }

    boolean hasQuotedCell() {
        for (int field = 0; field < count; field++) {
            if (isQuoted(field)) {
                return true;
            }
        }
        return false;
    }

    boolean hasCell(String text) {
        for (int field = 0; field < count; field++) {
            if (text(field).equals(text)) {
                return true;
            }
        }
        return false;
    }

    boolean hasValue() {
        for (int field = 0; field < count; field++) {
            if (pattern(field).isValue()) {
                return true;
            }
        }
        return false;
    }

    /** Whether an unquoted cell holds a quote, as happens when the delimiter before a quoted one is lost. */
    boolean hasQuoteInBareCell() {
        for (int field = 0; field < count; field++) {
            if (!isQuoted(field) && text(field).contains("\"")) {
                return true;
            }
        }
        return false;
    }

    int filledCells() {
        int filled = 0;
        for (int field = 0; field < count; field++) {
            filled += isEmpty(field) ? 0 : 1;
        }
        return filled;
    }

    /** How many delimiters end the row with nothing after them. */
    int trailingDelimiters() {
        int end = count;
        while (end > 1 && isEmpty(end - 1) && batch.kind(row, end - 1) == CellKind.BARE) {
            end--;
        }
        return count - end;
    }

    List<String> exactCells(int fields) throws CharacterCodingException {
        List<String> cells = new ArrayList<>();
        for (int field = 0; field < fields; field++) {
            cells.add(exact(batch.start(row, field), batch.end(row, field)));
        }
        return List.copyOf(cells);
    }

    String exactRaw() throws CharacterCodingException {
        return exact(batch.rawStart(row), batch.rawEnd(row));
    }

    private String exact(int from, int to) throws CharacterCodingException {
        return StandardCharsets.UTF_8
                .newDecoder()
                .decode(ByteBuffer.wrap(batch.bytes(), from, to - from))
                .toString();
    }

    private String prefix(int from, int to) {
        return new String(batch.bytes(), from, Math.min(to - from, PREFIX_BYTES), StandardCharsets.UTF_8);
    }
}
