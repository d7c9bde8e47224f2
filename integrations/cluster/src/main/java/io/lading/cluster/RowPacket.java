package io.lading.cluster;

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

/**
 * Packets are the only data that an engine moves between JVMs: byte arrays with an address for the shuffle, the
 * number of the partition that they came from, and a content, which is rows or one serialized object.
 */
public final class RowPacket {
    /** Where the content starts. */
    public static final int HEADER_BYTES = 12;

    /** The size of a part, which is one transaction, one sort in memory, or one transfer to the driver. */
    static final int PART_BYTES = 32 << 20;

    private static final int FIELD_BITS = 21;
    static final int MAX_PARTITIONS = 1 << FIELD_BITS;
    private static final int PARTITION_OFFSET = 8;

    private RowPacket() {}

    /** A packet of the first {@code length} bytes of {@code content}. */
    public static byte[] of(int partition, byte[] content, int length) {
        return ByteBuffer.allocate(HEADER_BYTES + length)
                .putLong(0)
                .putInt(partition)
                .put(content, 0, length)
                .array();
    }

    /** A packet of the rows of a block, which must not be empty. */
    static byte[] of(int partition, RowBlock rows) {
        return of(partition, rows.get(0, new Row()).bytes(), rows.byteCount());
    }

    /** A packet of one serialized object. */
    public static byte[] ofObject(Serializable content) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(content);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return of(-1, bytes.toByteArray(), bytes.size());
    }

    static boolean holdsObject(byte[] packet) {
        return partition(packet) < 0;
    }

    /**
     * The content of a packet from {@link #ofObject}. It deserializes, so it is only for packets that this load made.
     */
    public static <T> T object(byte[] packet, Class<T> type) {
        try (ObjectInputStream in =
                new ObjectInputStream(new ByteArrayInputStream(packet, HEADER_BYTES, packet.length - HEADER_BYTES))) {
            return type.cast(in.readObject());
        } catch (IOException | ClassNotFoundException e) {
            throw new IllegalStateException("Every JVM of the cluster needs the same Lading", e);
        }
    }

    static void eachRow(byte[] packet, Consumer<Row> action) {
        Row row = new Row();
        for (int start = HEADER_BYTES; start < packet.length; start = row.end()) {
            action.accept(row.at(packet, start));
        }
    }

    /** Sets the packet's address, so that the packets of a part sort as their rows stood in the input. */
    static byte[] addressTo(byte[] packet, int part, int sequence) {
        return ByteBuffer.wrap(packet)
                .putLong(0, ((long) part << FIELD_BITS | partition(packet)) << FIELD_BITS | sequence)
                .array();
    }

    /** The key by which packets are shuffled and sorted. */
    public static long address(byte[] packet) {
        return ByteBuffer.wrap(packet).getLong(0);
    }

    /** The part that an address belongs to. */
    public static int part(long address) {
        return (int) (address >>> (2 * FIELD_BITS));
    }

    static int partition(byte[] packet) {
        return ByteBuffer.wrap(packet).getInt(PARTITION_OFFSET);
    }
}
