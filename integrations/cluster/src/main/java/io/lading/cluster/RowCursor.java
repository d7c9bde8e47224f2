package io.lading.cluster;

import io.lading.spi.CellKind;
import io.lading.spi.ValueBuffer;

/** One pass over rows in the engine's own form. One thread uses it. */
public interface RowCursor {
    /** Moves to the next row; false at the end. An exception from here is the engine's, which may retry the task. */
    boolean next();

    /** Appends one value of the row, as {@link io.lading.spi.ScalarText} and its like write it, and returns its kind. */
    CellKind write(int field, ValueBuffer out);
}
