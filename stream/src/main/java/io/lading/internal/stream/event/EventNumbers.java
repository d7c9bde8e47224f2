package io.lading.internal.stream.event;

import io.lading.spi.CellKind;
import io.lading.stream.spi.CellSink;
import java.math.BigDecimal;
import java.math.BigInteger;

/** Numbers that events spell as bytes, or in too few bits. */
final class EventNumbers {
    static final int NO_SCALE = Integer.MIN_VALUE;

    private static final int MAX_STORED_DIGITS = 65;
    private static final int MAX_STORED_SCALE = 30;

    /** PostgreSQL's limit, which keeps a damaged event from asking for millions of zeros. */
    private static final int MAX_SCALE = 16_383;

    private static final int MAX_BYTES = 8192;

    private EventNumbers() {}

    /** @param precision 0 if it is not known */
    static SourceType decimal(int precision, int scale) {
        int places = Math.max(scale, 0);
        int digits = precision <= 0 ? MAX_STORED_DIGITS : Math.max(precision - Math.min(scale, 0), places);
        String sqlType = digits > MAX_STORED_DIGITS || places > MAX_STORED_SCALE || scale == NO_SCALE
                ? "longtext"
                : "decimal(" + digits + "," + places + ")";
        return new SourceType(sqlType, (value, cells) -> {
            if (value.form() == MessageValue.Form.NUMBER) {
                value.addTo(cells, CellKind.NUMBER);
            } else {
                scaled(value.bytes(), scale, cells);
            }
        });
    }

    static void variableScale(MessageValue value, CellSink cells) throws BadMessageException {
        scaled(value.get("value").bytes(), value.get("scale").asLong(), cells);
    }

    private static void scaled(byte[] unscaled, long scale, CellSink cells) throws BadMessageException {
        if (unscaled.length == 0 || unscaled.length > MAX_BYTES || scale < -MAX_SCALE || scale > MAX_SCALE) {
            throw BadMessageException.expected("a decimal with a known scale and a likely size");
        }
        BigInteger digits = new BigInteger(unscaled);
        BigDecimal number = unscaled.length <= Long.BYTES
                ? BigDecimal.valueOf(digits.longValue(), (int) scale)
                : new BigDecimal(digits, (int) scale);
        cells.add(CellKind.NUMBER, number.toPlainString());
    }

    /** Debezium puts the lowest byte first. More bits than a BIT column holds become bytes, the highest first. */
    static SourceType bits(int length) {
        boolean fits = length > 0 && length <= Long.SIZE;
        return new SourceType(fits ? "bit(" + length + ")" : "longblob", (value, cells) -> {
            byte[] lowestFirst = value.bytes();
            byte[] bytes = new byte[lowestFirst.length];
            for (int index = 0; index < bytes.length; index++) {
                bytes[index] = lowestFirst[bytes.length - 1 - index];
            }
            if (!fits) {
                cells.addBytes(bytes);
            } else if (bytes.length <= MAX_BYTES) {
                cells.add(CellKind.NUMBER, new BigInteger(1, bytes).toString());
            } else {
                throw BadMessageException.expected(length + " bits");
            }
        });
    }

    /** The upper half of BIGINT UNSIGNED arrives below zero. */
    static void unsigned(MessageValue value, CellSink cells) throws BadMessageException {
        String digits = value.text();
        cells.add(CellKind.NUMBER, digits.startsWith("-") ? Long.toUnsignedString(value.asLong()) : digits);
    }
}
