package io.lading.spi;

import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Consecutive rows of one input, as slices of one byte array. Every format yields these. One thread uses it at a time.
 */
public interface RowBatch {
    /** Why a row could not be cut into fields; both are sentences. */
    record Fault(String reason, String remedy) implements Serializable {}

    int rowCount();

    /** The array that all slices point into. At least 8 readable bytes follow each slice. */
    byte[] bytes();

    /** Null for a well-formed row, which has a cell for each field of its source. */
    @Nullable
    Fault fault(int row);

    CellKind kind(int row, int field);

    /** Where the cell's value starts, with quotes and escapes resolved. */
    int start(int row, int field);

    int end(int row, int field);

    default Operation operation(int row) {
        return Operation.WRITE;
    }

    /** Grows from row to row, stays under 2^40, and is the same however the input is cut into batches. */
    long position(int row);

    /** The row's first physical line, from 1. */
    long line(int row);

    /** The row as the rejects keep it, without its line break, in a buffer that has an array. */
    ByteBuffer raw(int row);

    /** The same where the plain values of some fields, such as a union's, are loaded as JSON. */
    default ByteBuffer raw(int row, BitSet jsonFields) {
        return raw(row);
    }

    /** How many of the file's own bytes this batch stands for, to show progress. */
    long fileBytes();

    /** Hands the batch's memory back for reuse. */
    void release();
}
