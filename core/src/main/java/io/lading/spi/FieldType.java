package io.lading.spi;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * The type that a part's schema gives a field.
 *
 * @param size an integer's bits, a decimal's digits before the point, the length that a new column must allow a text or bytes, or else 0
 * @param scale the decimal places of a decimal or of a second, or else 0
 */
public record FieldType(Kind kind, int size, int scale) implements Serializable {
    /** The size of a text or bytes whose later values may be of any length. */
    public static final int ANY_LENGTH = Integer.MAX_VALUE;

    /** The kinds of type. */
    public enum Kind {
        BOOLEAN,
        INTEGER,
        UNSIGNED,
        DECIMAL,
        FLOAT,
        DOUBLE,
        DATE,
        TIME,
        DATETIME,
        TEXT,
        BYTES,
        JSON
    }

    /** A type that has no size or scale. */
    public static FieldType of(Kind kind) {
        return new FieldType(kind, 0, 0);
    }

    /** A whole number of so many bits. */
    public static FieldType integer(int bits, boolean signed) {
        return new FieldType(signed ? Kind.INTEGER : Kind.UNSIGNED, bits, 0);
    }

    /** As {@code DECIMAL(precision, scale)} in SQL. */
    public static FieldType decimal(int precision, int scale) {
        return new FieldType(Kind.DECIMAL, Math.max(0, precision - scale), Math.max(0, scale));
    }

    /** The type that holds the values of both, or null if they are of different kinds. */
    public @Nullable FieldType with(FieldType other) {
        if (isFloating() && other.isFloating() && kind != other.kind) {
            return of(Kind.DOUBLE);
        }
        return kind == other.kind
                ? new FieldType(kind, Math.max(size, other.size), Math.max(scale, other.scale))
                : null;
    }

    private boolean isFloating() {
        return kind == Kind.FLOAT || kind == Kind.DOUBLE;
    }
}
