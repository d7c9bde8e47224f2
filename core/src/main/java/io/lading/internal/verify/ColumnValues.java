package io.lading.internal.verify;

import io.lading.internal.row.Row;
import io.lading.internal.row.RowLayout;
import io.lading.internal.value.WireBuffer;
import java.util.Arrays;
import java.util.List;

/** Finds some columns' values in rows of one layout. Columns go by their place in the list given. */
final class ColumnValues {
    private final RowLayout layout;
    private final int[] indexes;
    private final int[] starts;
    private byte[] bytes = new byte[0];

    ColumnValues(RowLayout layout, List<String> columns) {
        this.layout = layout;
        indexes = layout.indexesOf(columns);
        starts = new int[layout.codecs().size() + 1];
    }

    ColumnValues of(Row row) {
        bytes = row.bytes();
        starts[0] = row.valuesStart();
        for (int index = 1; index < starts.length; index++) {
            starts[index] = row.endOfValue(starts[index - 1]) + 1;
        }
        return this;
    }

    boolean has(int column) {
        return indexes[column] >= 0;
    }

    boolean isNull(int column) {
        return WireBuffer.isNull(bytes, from(column), to(column));
    }

    boolean hasSameBytes(int column, ColumnValues other) {
        return Arrays.equals(bytes, from(column), to(column), other.bytes, other.from(column), other.to(column));
    }

    /** Appends the one spelling that all equal values have. */
    void appendCanonical(int column, WireBuffer out) {
        if (isNull(column)) {
            out.appendNull();
        } else {
            layout.codecs().get(indexes[column]).canonical(bytes, from(column), to(column), out);
        }
    }

    /** Sets {@code out} to bytes that sort as the value does, and to none for NULL. */
    void sortKey(int column, WireBuffer out) {
        out.setLength(0);
        if (has(column) && !isNull(column)) {
            out.append((byte) 1);
            layout.codecs().get(indexes[column]).sortKey(bytes, from(column), to(column), out);
        }
    }

    private int from(int column) {
        return starts[indexes[column]];
    }

    private int to(int column) {
        return starts[indexes[column] + 1] - 1;
    }
}
