package io.lading.internal.rejects;

import io.lading.Reject;
import io.lading.internal.row.Row;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.IntFunction;

/**
 * A refused row.
 *
 * @param file its file's number
 * @param position its place in the input
 * @param raw its text as it was written
 */
public record RejectedRow(Reject reject, int file, long position, ByteBuffer raw) {
    /** For a row that Lading itself refused. */
    public static RejectedRow of(Row row, IntFunction<String> fileNames) {
        return of(row.reject(fileNames.apply(row.part())), row);
    }

    public static RejectedRow of(Reject reject, Row row) {
        return new RejectedRow(
                reject,
                row.part(),
                row.position(),
                ByteBuffer.wrap(Arrays.copyOfRange(row.bytes(), row.valuesEnd(), row.end())));
    }
}
