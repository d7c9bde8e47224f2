package io.lading.internal.source.typed;

import java.io.Closeable;
import java.io.IOException;

/** One format's reading of a file from start to end. One thread uses it at a time. */
public interface RowDecoder extends Closeable {
    /** Adds the next row's cells to the batch, and returns the row's number; 0 once the whole file is read. */
    long readRow(TypedBatch batch) throws IOException;

    /** About how much of the file is read, from 0 to 1. */
    double fractionRead();
}
