package io.lading.internal.value.codec;

import io.lading.internal.value.BadValueException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.locationtech.jts.geom.Geometry;
import org.locationtech.jts.io.ParseException;
import org.locationtech.jts.io.WKBReader;

/** Reads shapes in the servers' own form: a little-endian SRID, then WKB. */
final class WkbReader {
    /** PostGIS sets it in a shape's type when an SRID follows. */
    private static final int HAS_SRID = 0x2000_0000;

    private static final int MAX_DEPTH = 32;

    private WkbReader() {}

    static Geometry read(byte[] bytes, int from, int to) throws BadValueException {
        try {
            ByteBuffer stored = ByteBuffer.wrap(bytes, from, to - from).order(ByteOrder.LITTLE_ENDIAN);
            int srid = stored.getInt();
            checkShape(stored, 0);
            require(!stored.hasRemaining());
            Geometry geometry = new WKBReader().read(Arrays.copyOfRange(bytes, from + Integer.BYTES, to));
            geometry.setSRID(srid == 0 ? geometry.getSRID() : srid);
            return geometry;
        } catch (ParseException | BufferUnderflowException | IllegalArgumentException e) {
            throw malformed();
        }
    }

    /** JTS closes open rings, drops a third dimension, and recurses without a limit. */
    private static void checkShape(ByteBuffer wkb, int depth) throws BadValueException {
        byte order = wkb.get();
        require((order == 0 || order == 1) && depth <= MAX_DEPTH);
        int type = wkb.order(order == 0 ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN)
                .getInt();
        if ((type & HAS_SRID) != 0) {
            wkb.getInt();
        }
        switch (type & ~HAS_SRID) {
            case 1 -> checkPoints(wkb, 1, 1, false);
            case 2 -> checkPoints(wkb, wkb.getInt(), 2, false);
            case 3 -> {
                for (int rings = wkb.getInt(); rings != 0; rings--) {
                    checkPoints(wkb, wkb.getInt(), 4, true);
                }
            }
            case 4, 5, 6, 7 -> {
                for (int parts = wkb.getInt(); parts != 0; parts--) {
                    checkShape(wkb, depth + 1);
                }
            }
            default -> throw malformed();
        }
    }

    private static void checkPoints(ByteBuffer wkb, int count, int least, boolean closed) throws BadValueException {
        require(count >= least);
        int first = wkb.position();
        for (long ordinate = 0; ordinate < 2L * count; ordinate++) {
            require(Double.isFinite(wkb.getDouble()));
        }
        int last = wkb.position() - 2 * Double.BYTES;
        for (int axis = 0; closed && axis <= Double.BYTES; axis += Double.BYTES) {
            require(wkb.getDouble(first + axis) == wkb.getDouble(last + axis));
        }
    }

    private static void require(boolean isValid) throws BadValueException {
        if (!isValid) {
            throw malformed();
        }
    }

    private static BadValueException malformed() {
        return new BadValueException(
                "The bytes are not an SRID and a whole two-dimensional shape in WKB.",
                "Correct the value, or load it into a binary column.");
    }
}
