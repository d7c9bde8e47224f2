package io.lading.internal.formats.parquet;

import io.lading.spi.CellKind;
import io.lading.spi.ValueBuffer;
import java.io.IOException;
import org.apache.parquet.column.ColumnReader;

/** Appends the text of a column's current value, which is not NULL. */
interface PrimitiveDecoder {
    CellKind decode(ColumnReader values, ValueBuffer out) throws IOException;
}
