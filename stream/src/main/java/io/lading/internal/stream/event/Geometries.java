package io.lading.internal.stream.event;

import io.lading.stream.spi.CellSink;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Debezium's geometry structs, turned into the servers' own form: a little-endian SRID, then WKB. */
final class Geometries {
    private static final int POINT_BYTES = 21;

    private Geometries() {}

    static void decode(MessageValue value, CellSink cells) throws BadMessageException {
        byte[] wkb = value.get("wkb").isNull() ? point(value) : value.get("wkb").bytes();
        long srid = value.get("srid").isNull() ? 0 : value.get("srid").asLong();
        if (srid < 0 || srid > Integer.MAX_VALUE) {
            throw BadMessageException.expected("a shape with a valid SRID");
        }
        cells.addBytes(littleEndian(Integer.BYTES + wkb.length)
                .putInt((int) srid)
                .put(wkb)
                .array());
    }

    private static byte[] point(MessageValue value) throws BadMessageException {
        if (value.get("x").form() != MessageValue.Form.NUMBER || value.get("y").form() != MessageValue.Form.NUMBER) {
            throw BadMessageException.expected("an object with \"wkb\", or with \"x\" and \"y\"");
        }
        return littleEndian(POINT_BYTES)
                .put((byte) 1)
                .putInt(1)
                .putDouble(Double.parseDouble(value.get("x").text()))
                .putDouble(Double.parseDouble(value.get("y").text()))
                .array();
    }

    private static ByteBuffer littleEndian(int length) {
        return ByteBuffer.allocate(length).order(ByteOrder.LITTLE_ENDIAN);
    }
}
