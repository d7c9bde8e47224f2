package io.lading.stream;

import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A message's key or value: JSON, or Java values with an optional schema. Make one with the static methods. It is not
 * copied, and must stay as it is until the call that takes it has returned.
 *
 * @param content the bytes of the JSON, or the Java value
 */
public record Payload(@Nullable Object content, ValueSchema schema, boolean isJson) {
    /** A missing key, or the value of a tombstone. */
    public static final Payload NONE = of(null);

    /** An object with one value for each name. It is cheaper than a map where many share one list of names. */
    public record StructValue(List<String> names, List<? extends @Nullable Object> values) {}

    /** UTF-8 JSON, which may be wrapped with its schema as Kafka Connect's JsonConverter does. Null is {@link #NONE}. */
    public static Payload json(byte @Nullable [] utf8) {
        return utf8 == null ? NONE : new Payload(utf8, ValueSchema.NONE, true);
    }

    /** As {@link #json(byte[])}. */
    public static Payload json(String text) {
        return json(text.getBytes(StandardCharsets.UTF_8));
    }

    /** Java values that are read as the same JSON without a schema would be. See {@link #of(Object, ValueSchema)}. */
    public static Payload of(@Nullable Object value) {
        return of(value, ValueSchema.NONE);
    }

    /**
     * Java values with their schema.
     *
     * @param value null, a String, Boolean, Number, byte array or ByteBuffer, or a List, Map or {@link StructValue} of
     *     such. Dates and times are the numbers that their logical types count, or ISO 8601 strings; a decimal is a
     *     BigDecimal or its bytes. Reading any other class throws an IllegalArgumentException
     */
    public static Payload of(@Nullable Object value, ValueSchema schema) {
        return new Payload(value, schema, false);
    }
}
