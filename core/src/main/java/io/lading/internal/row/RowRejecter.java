package io.lading.internal.row;

import io.lading.Reject;
import io.lading.internal.value.WireBuffer;

/** Turns rows that passed their encoding into {@link Row#REJECTED} ones. One thread uses it. */
public final class RowRejecter {
    private final RowBlock block = new RowBlock(256);
    private final Row view = new Row();

    /** Valid until the next call. It keeps the row's raw text, and its sort key, by which a resume finds its place. */
    public Row reject(Row row, Reject reject) {
        block.clear();
        WireBuffer out = block.buffer();
        int start = block.begin();
        out.append(row.bytes(), row.keyStart(), row.valuesStart());
        int valuesStart = out.length();
        RejectedRowValues.write(out, reject.column(), reject.value(), reject.reasonMessage(), reject.remedyMessage());
        int valuesLength = out.length() - valuesStart;
        out.append(row.bytes(), row.valuesEnd(), row.end());
        block.finish(start, Row.REJECTED, row.position(), row.line(), row.valuesStart() - row.keyStart(), valuesLength);
        return block.get(0, view);
    }
}
