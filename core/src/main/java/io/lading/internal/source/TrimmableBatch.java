package io.lading.internal.source;

import io.lading.spi.RowBatch;

/** A batch whose last rows can be taken out or refused, once they turn out to follow the table. */
public interface TrimmableBatch extends RowBatch {
    void dropRowsFrom(long position);

    void dropRow(int row);

    void refuse(int row, Fault fault);
}
