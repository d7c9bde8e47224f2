package io.lading.internal.stream.event;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.io.NumberOutput;
import io.lading.spi.CellKind;
import io.lading.stream.Payload.StructValue;
import io.lading.stream.spi.CellSink;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A value that the caller has already parsed into Java objects. */
final class JavaMessageValue extends MessageValue {
    /** Beyond this, a number keeps its exponent and is not written out in zeros. */
    private static final int MAX_PLAIN_SCALE = 1000;

    private final @Nullable Object value;
    private final Form form;
    private @Nullable List<MessageValue> parts;

    JavaMessageValue(@Nullable Object given) {
        value = given instanceof Map<?, ?> map
                ? new StructValue(
                        map.keySet().stream()
                                .map(key -> text(MessageValue.of(key)))
                                .toList(),
                        new ArrayList<>(map.values()))
                : given instanceof ByteBuffer buffer ? remaining(buffer) : given;
        form = formOf(value);
    }

    private static byte[] remaining(ByteBuffer buffer) {
        byte[] bytes = new byte[buffer.remaining()];
        buffer.duplicate().get(bytes);
        return bytes;
    }

    private static Form formOf(@Nullable Object value) {
        if (value == null) {
            return Form.NULL;
        }
        if (value instanceof Number number) {
            boolean binary = number instanceof Double || number instanceof Float;
            return binary && !Double.isFinite(number.doubleValue()) ? Form.STRING : Form.NUMBER;
        }
        if (value instanceof String) {
            return Form.STRING;
        }
        if (value instanceof StructValue) {
            return Form.OBJECT;
        }
        if (value instanceof Boolean) {
            return Form.BOOLEAN;
        }
        if (value instanceof byte[]) {
            return Form.BYTES;
        }
        if (value instanceof List<?>) {
            return Form.ARRAY;
        }
        throw new IllegalArgumentException(
                "No event holds a " + value.getClass().getName());
    }

    @Override
    Form form() {
        return form;
    }

    @Override
    List<String> names() {
        return value instanceof StructValue struct ? struct.names() : List.of();
    }

    @Override
    List<MessageValue> parts() {
        if (parts == null) {
            List<?> values = value instanceof StructValue struct
                    ? struct.values()
                    : value instanceof List<?> list ? list : List.of();
            parts = new ArrayList<>(values.size());
            for (Object part : values) {
                parts.add(MessageValue.of(part));
            }
        }
        return parts;
    }

    private static String text(MessageValue key) {
        return key instanceof JavaMessageValue java ? java.text() : key.json();
    }

    @Override
    String text() {
        if (value instanceof BigDecimal decimal && Math.abs((long) decimal.scale()) <= MAX_PLAIN_SCALE) {
            return decimal.toPlainString();
        }
        if (value instanceof Double number) {
            return NumberOutput.toString(number, true);
        }
        if (value instanceof Float number) {
            return NumberOutput.toString(number, true);
        }
        return form == Form.OBJECT || form == Form.ARRAY || form == Form.BYTES ? json() : String.valueOf(value);
    }

    @Override
    void addTo(CellSink cells, CellKind kind) throws BadMessageException {
        String text = text();
        for (int index = 0; form != Form.NUMBER && index < text.length(); index++) {
            if (Character.isSurrogate(text.charAt(index))) {
                byte[] utf8 = JsonMessageValue.utf8(text);
                cells.add(kind, utf8, 0, utf8.length);
                return;
            }
        }
        cells.add(kind, text);
    }

    @Override
    String json() {
        return switch (form) {
            case NULL, BOOLEAN, NUMBER -> text();
            case STRING -> quoted(text());
            case BYTES -> quoted((byte[]) requireNonNull(value));
            case ARRAY -> parts().stream().map(MessageValue::json).collect(Collectors.joining(",", "[", "]"));
            case OBJECT ->
                IntStream.range(0, names().size())
                        .mapToObj(index -> quoted(names().get(index)) + ":"
                                + parts().get(index).json())
                        .collect(Collectors.joining(",", "{", "}"));
        };
    }

    @Override
    boolean isSameAs(MessageValue other) {
        return other instanceof JavaMessageValue java && Objects.deepEquals(value, java.value);
    }

    @Override
    byte[] bytes() throws BadMessageException {
        return value instanceof byte[] bytes ? bytes : super.bytes();
    }

    @Override
    long asLong() throws BadMessageException {
        return value instanceof Long || value instanceof Integer ? ((Number) value).longValue() : super.asLong();
    }
}
