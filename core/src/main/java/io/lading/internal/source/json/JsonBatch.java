package io.lading.internal.source.json;

import io.lading.internal.source.TextRowBatch;
import io.lading.spi.CellKind;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Rows of JSON, each with a cell for every key of its file. */
final class JsonBatch extends TextRowBatch {

    /** Whether a row may take several lines. */
    private final boolean spansLines;

    private int free;

    private @Nullable Fault[] faults = {};

    private int fields;
    private CellKind[] kinds = {};
    /** Each cell's start and end. */
    private int[] cells = {};

    JsonBatch(JsonFraming framing) {
        spansLines = framing == JsonFraming.BRACKETS;
    }

    void addRow(int start, int end, int linesBefore) {
        appendRow(start, end, linesBefore, 0);
    }

    /** @param text ends with {@link #SLACK} bytes that mean nothing */
    void setText(byte[] text) {
        bytes = text;
        free = text.length - SLACK;
    }

    /** Gives each row this many cells, all absent. */
    void makeCells(int fieldCount) {
        fields = fieldCount;
        kinds = new CellKind[rowCount * fields];
        Arrays.fill(kinds, CellKind.ABSENT);
        cells = new int[2 * kinds.length];
        faults = new Fault[rowCount];
    }

    void clearRow(int row) {
        Arrays.fill(kinds, row * fields, (row + 1) * fields, CellKind.ABSENT);
        faults[row] = null;
    }

    void setCell(int row, int field, CellKind kind, int start, int end) {
        int cell = row * fields + field;
        kinds[cell] = kind;
        cells[2 * cell] = start;
        cells[2 * cell + 1] = end;
    }

    /** Makes room for a value that is not in the text as it stands, and returns its start in {@link #bytes}. */
    int append(int length) {
        if (free + length + SLACK > bytes.length) {
            bytes = Arrays.copyOf(bytes, free + length + Math.min(free / 2, 8 << 20) + SLACK);
        }
        free += length;
        return free - length;
    }

    void setFault(int row, Fault fault) {
        faults[row] = fault;
    }

    @Override
    public @Nullable Fault fault(int row) {
        return faults[row];
    }

    @Override
    public CellKind kind(int row, int field) {
        return kinds[row * fields + field];
    }

    @Override
    public int start(int row, int field) {
        return cells[2 * (row * fields + field)];
    }

    @Override
    public int end(int row, int field) {
        return cells[2 * (row * fields + field) + 1];
    }

    /** On one line. A tab takes the place of each line break: it too is space between values, and bad in a string. */
    @Override
    public ByteBuffer raw(int row) {
        if (!spansLines) {
            return super.raw(row);
        }
        byte[] line = Arrays.copyOfRange(bytes, rawStart(row), rawEnd(row));
        for (int at = 0; at < line.length; at++) {
            line[at] = BracketScanner.isBreak(line[at]) ? (byte) '\t' : line[at];
        }
        return ByteBuffer.wrap(line);
    }
}
