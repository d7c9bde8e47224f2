package io.lading.connect;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.io.NumberOutput;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the JSON that a converter was given, as far as needed to tell what the converter made of it. */
final class OriginalJson {
    /** Stands for every value that is not null, and that JsonConverter does not change. */
    static final Object INTACT = new Object();

    /** A double keeps any number with so many digits. */
    private static final int DOUBLE_DIGITS = 15;

    private static final int LONG_DIGITS = 19;

    private static final JsonFactory JSON = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .build();

    /** A number that JsonConverter changes when it has no schema: to a wrapped Long, or to a rounded Double. */
    record Inexact(BigDecimal exact, Number converted) {}

    private OriginalJson() {}

    /** Maps, lists, nulls, {@link Inexact} and {@link #INTACT}, which also stands for what is not JSON. */
    static @Nullable Object read(byte[] json) {
        try (JsonParser parser = JSON.createParser(json)) {
            parser.nextToken();
            return value(parser);
        } catch (IOException | NumberFormatException e) {
            return INTACT;
        }
    }

    /** The part of a message that is not its schema. */
    static @Nullable Object payload(@Nullable Object message) {
        return message instanceof Map<?, ?> members && members.containsKey("schema") && members.containsKey("payload")
                ? members.get("payload")
                : message;
    }

    private static @Nullable Object value(JsonParser parser) throws IOException {
        if (parser.hasToken(JsonToken.START_OBJECT)) {
            Map<String, @Nullable Object> members = new HashMap<>();
            for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
                parser.nextToken();
                members.put(name, value(parser));
            }
            return members;
        }
        if (parser.hasToken(JsonToken.START_ARRAY)) {
            List<@Nullable Object> elements = new ArrayList<>();
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                elements.add(value(parser));
            }
            return elements;
        }
        if (parser.hasToken(JsonToken.VALUE_NUMBER_INT)
                && parser.getNumberType() == JsonParser.NumberType.BIG_INTEGER) {
            BigDecimal exact = parser.getDecimalValue();
            return new Inexact(exact, exact.longValue());
        }
        if (parser.hasToken(JsonToken.VALUE_NUMBER_FLOAT)) {
            BigDecimal exact = parser.getDecimalValue();
            double rounded = exact.doubleValue();
            boolean isKept = Double.isFinite(rounded)
                    && new BigDecimal(NumberOutput.toString(rounded, true)).compareTo(exact) == 0;
            return isKept ? INTACT : new Inexact(exact, rounded);
        }
        return parser.hasToken(JsonToken.VALUE_NULL) ? null : INTACT;
    }

    /** A quick look, which spares ordinary records the parsing. It may take a text for a number. */
    static boolean mayHaveInexactNumber(byte[] json) {
        int digits = 0;
        int first = 0;
        boolean hasPoint = false;
        for (int index = 0; index < json.length; index++) {
            int next = json[index];
            if (next >= '0' && next <= '9') {
                first = digits++ == 0 ? next : first;
                if (hasPoint ? digits > DOUBLE_DIGITS : digits > (first == '9' ? LONG_DIGITS - 1 : LONG_DIGITS)) {
                    return true;
                }
            } else if (next == '.' && digits > 0) {
                hasPoint = true;
            } else if ((next == 'e' || next == 'E') && digits > 0 && startsNumber(json, index)) {
                return true;
            } else {
                digits = 0;
                hasPoint = false;
            }
        }
        return false;
    }

    /** Whether digits and points are all that lies between a value's start and an index. A UUID has quotes there. */
    private static boolean startsNumber(byte[] json, int index) {
        int start = index;
        while (start > 0 && "0123456789.-".indexOf(json[start - 1]) >= 0) {
            start--;
        }
        return start == 0 || ":,[ \t\r\n".indexOf(json[start - 1]) >= 0;
    }
}
