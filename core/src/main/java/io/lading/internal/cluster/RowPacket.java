package io.lading.internal.cluster;

import io.lading.internal.row.Row;
import io.lading.internal.row.RowBlock;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.function.Consumer;

/** The bytes that travel between JVMs: an address, the share that they came from, and a content. */
public final class RowPacket {
    /** Where the content starts. */
    public static final int HEADER_BYTES = 12;

    /** A part is one transaction, one sort in memory, or one transfer. */
    static final int PART_BYTES = 32 << 20;

    private static final int FIELD_BITS = 21;
    static final int MOST_SHARES = 1 << FIELD_BITS;
    private static final int SHARE = 8;

    private RowPacket() {}

    public static byte[] of(int share, byte[] content, int length) {
        return ByteBuffer.allocate(HEADER_BYTES + length)
                .putLong(0)
                .putInt(share)
                .put(content, 0, length)
                .array();
    }

    /** The rows of a block, which has some. */
    static byte[] of(int share, RowBlock rows) {
        return of(share, rows.get(0, new Row()).bytes(), rows.byteCount());
    }

    public static byte[] ofObject(Serializable content) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(content);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return of(-1, bytes.toByteArray(), bytes.size());
    }

    static boolean holdsObject(byte[] parcel) {
        return share(parcel) < 0;
    }

    /** Only for what this very load packed. */
    public static <T> T object(byte[] parcel, Class<T> type) {
        try (ObjectInputStream in =
                new ObjectInputStream(new ByteArrayInputStream(parcel, HEADER_BYTES, parcel.length - HEADER_BYTES))) {
            return type.cast(in.readObject());
        } catch (IOException | ClassNotFoundException e) {
            throw new IllegalStateException("Every JVM of the cluster needs the same Lading", e);
        }
    }

    static void eachRow(byte[] parcel, Consumer<Row> action) {
        Row row = new Row();
        for (int start = HEADER_BYTES; start < parcel.length; start = row.end()) {
            action.accept(row.at(parcel, start));
        }
    }

    /** Addresses it so that within its part, parcels sort as their rows stood in the input. */
    static byte[] send(byte[] parcel, int part, int sequence) {
        return ByteBuffer.wrap(parcel)
                .putLong(0, ((long) part << FIELD_BITS | share(parcel)) << FIELD_BITS | sequence)
                .array();
    }

    public static long address(byte[] parcel) {
        return ByteBuffer.wrap(parcel).getLong(0);
    }

    public static int part(long address) {
        return (int) (address >>> (2 * FIELD_BITS));
    }

    public static int share(byte[] parcel) {
        return ByteBuffer.wrap(parcel).getInt(SHARE);
    }
}
