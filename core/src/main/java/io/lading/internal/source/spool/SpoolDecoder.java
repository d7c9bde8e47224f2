package io.lading.internal.source.spool;

import io.lading.internal.source.typed.RowDecoder;
import io.lading.internal.source.typed.TypedBatch;
import io.lading.spi.CellKind;
import io.lading.spi.ValueBuffer;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** A spool's format, and one reading of it. Each cell is an int that holds its kind and length, and then its bytes. */
final class SpoolDecoder implements RowDecoder {
    private static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    private static final CellKind[] KINDS = CellKind.values();
    private static final int KIND_BITS = 4;

    private final InputStream stream;
    private final int fields;
    private final long rows;
    private final byte[] buffer = new byte[64 << 10];
    private int at;
    private int end;
    private long row;

    SpoolDecoder(InputStream stream, int fields, long rows) {
        this.stream = stream;
        this.fields = fields;
        this.rows = rows;
    }

    static int begin(ValueBuffer out) {
        return out.extend(Integer.BYTES);
    }

    @SuppressWarnings("EnumOrdinal") // The process that writes a spool is the only one to read it.
    static void end(int start, CellKind kind, ValueBuffer out) {
        INT.set(out.bytes(), start, (out.length() - start - Integer.BYTES) << KIND_BITS | kind.ordinal());
    }

    @Override
    public long readRow(TypedBatch batch) throws IOException {
        if (row == rows) {
            return 0;
        }
        for (int field = 0; field < fields; field++) {
            require(Integer.BYTES);
            int head = (int) INT.get(buffer, at);
            at += Integer.BYTES;
            int left = head >>> KIND_BITS;
            while (left > 0) {
                require(1);
                int count = Math.min(left, end - at);
                batch.values().write(buffer, at, count);
                at += count;
                left -= count;
            }
            batch.endCell(KINDS[head & ((1 << KIND_BITS) - 1)]);
        }
        return ++row;
    }

    private void require(int count) throws IOException {
        if (end - at < count) {
            int kept = end - at;
            System.arraycopy(buffer, at, buffer, 0, kept);
            at = 0;
            end = kept + stream.readNBytes(buffer, kept, buffer.length - kept);
            if (end < count) {
                throw new EOFException();
            }
        }
    }

    @Override
    public double fractionRead() {
        return (double) row / Math.max(1, rows);
    }

    @Override
    public void close() throws IOException {
        stream.close();
    }
}
