package io.lading.internal.value.infer;

import io.lading.internal.value.DateTimeValue;
import io.lading.spi.FieldType;
import org.jspecify.annotations.Nullable;

/** The column types for the types that a file's schema declares. */
final class DeclaredTypes {
    private DeclaredTypes() {}

    /** Null where the values must decide: for text and bytes, and for a decimal wider than the servers'. */
    static @Nullable String sql(FieldType type) {
        int digits = Math.min(type.scale(), DateTimeValue.MAX_STORED_DIGITS);
        String fraction = digits == 0 ? "" : "(" + digits + ")";
        return switch (type.kind()) {
            case BOOLEAN -> "tinyint(1)";
            case INTEGER -> integer(type.size());
            case UNSIGNED -> integer(type.size()) + " unsigned";
            case DECIMAL ->
                NumberRequirements.isDecimal(type.size(), type.scale())
                        ? "decimal(" + Math.max(1, type.size() + type.scale()) + "," + type.scale() + ")"
                        : null;
            case FLOAT -> "float";
            case DOUBLE -> "double";
            case DATE -> "date";
            case TIME -> "time" + fraction;
            case DATETIME -> "datetime" + fraction;
            case JSON -> "json";
            case TEXT, BYTES -> null;
        };
    }

    private static String integer(int bits) {
        return bits <= Byte.SIZE
                ? "tinyint"
                : bits <= Short.SIZE ? "smallint" : bits <= Integer.SIZE ? "int" : "bigint";
    }
}
