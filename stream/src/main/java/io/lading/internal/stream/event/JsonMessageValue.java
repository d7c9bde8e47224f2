package io.lading.internal.stream.event;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import io.lading.internal.source.json.JsonLimits;
import io.lading.spi.CellKind;
import io.lading.stream.spi.CellSink;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A JSON value that stays in its message's bytes. Jackson checks the text and says where each value is. */
final class JsonMessageValue extends MessageValue {
    private static final int UNKNOWN = -1;
    private static final int MAX_SAFE_DIGITS = 18;

    /** An envelope and its rows. What lies deeper is seldom parsed, and is read again if it is. */
    private static final int USUAL_DEPTH = 2;

    private final Form form;
    private final byte[] bytes;
    private final int from;

    /** A string's end is found when it is first needed. */
    private int to = UNKNOWN;

    private boolean escaped;
    private List<String> names = List.of();
    private @Nullable List<MessageValue> parts;

    private JsonMessageValue(Form form, byte[] bytes, int from) {
        this.form = form;
        this.bytes = bytes;
        this.from = from;
    }

    /** The bytes must stay as they are while the result is in use. */
    static JsonMessageValue parse(byte[] bytes, int from, int to) throws BadMessageException {
        try (JsonParser parser = JsonLimits.parser(bytes, from, to)) {
            JsonToken token = parser.nextToken();
            if (token == null) {
                throw new BadMessageException("The event is empty.");
            }
            JsonMessageValue value = read(parser, token, bytes, from, USUAL_DEPTH);
            if (parser.nextToken() != null) {
                throw new BadMessageException(
                        "More text follows the event's JSON.", "Give each event a line of its own.");
            }
            return value;
        } catch (JsonProcessingException e) {
            throw new BadMessageException(
                    "The event is not valid JSON. " + JsonLimits.complaint(e) + ".",
                    "Write each event as UTF-8 JSON, on one line.");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** @param base where the parser's offsets count from */
    private static JsonMessageValue read(JsonParser parser, JsonToken token, byte[] bytes, int base, int depth)
            throws IOException, BadMessageException {
        int start = base + (int) parser.currentTokenLocation().getByteOffset();
        JsonMessageValue value = new JsonMessageValue(formOf(token), bytes, start);
        if (token == JsonToken.START_OBJECT && depth > 0) {
            value.readMembers(parser, base, depth);
        } else if (token == JsonToken.START_ARRAY && depth == USUAL_DEPTH) {
            List<MessageValue> elements = new ArrayList<>();
            for (JsonToken next = parser.nextToken(); next != JsonToken.END_ARRAY; next = parser.nextToken()) {
                elements.add(read(parser, next, bytes, base, depth - 1));
            }
            value.parts = elements;
        } else if (token.isStructStart()) {
            parser.skipChildren();
        } else if (token != JsonToken.VALUE_STRING) {
            value.to = start + parser.getTextLength();
        }
        if (token.isStructStart()) {
            value.to = base + (int) parser.currentLocation().getByteOffset();
        }
        return value;
    }

    private void readMembers(JsonParser parser, int base, int depth) throws IOException, BadMessageException {
        names = new ArrayList<>(16);
        List<MessageValue> values = new ArrayList<>(16);
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
            // An object past the limit may yet be a cell, which is never parsed.
            if (values.size() > JsonLimits.MAX_KEYS) {
                parser.nextToken();
                parser.skipChildren();
            } else {
                names.add(name);
                values.add(read(parser, parser.nextToken(), bytes, base, depth - 1));
            }
        }
        parts = values;
    }

    private static Form formOf(JsonToken token) {
        return switch (token) {
            case VALUE_STRING -> Form.STRING;
            case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> Form.NUMBER;
            case VALUE_TRUE, VALUE_FALSE -> Form.BOOLEAN;
            case START_OBJECT -> Form.OBJECT;
            case START_ARRAY -> Form.ARRAY;
            default -> Form.NULL;
        };
    }

    @Override
    Form form() {
        return form;
    }

    @Override
    List<String> names() throws BadMessageException {
        if (form == Form.OBJECT && parts().size() > JsonLimits.MAX_KEYS) {
            throw new BadMessageException("An object has more members than the limit of " + JsonLimits.MAX_KEYS + ".");
        }
        return names;
    }

    @Override
    List<MessageValue> parts() throws BadMessageException {
        if (parts == null && (form == Form.OBJECT || form == Form.ARRAY)) {
            JsonMessageValue opened = parse(bytes, from, to);
            names = opened.names;
            parts = opened.parts;
        }
        return parts == null ? List.of() : parts;
    }

    int start() {
        return from;
    }

    int end() {
        if (to == UNKNOWN) {
            int at = from + 1;
            while (bytes[at] != '"') {
                if (bytes[at++] == '\\') {
                    escaped = true;
                    at++;
                }
            }
            to = at + 1;
        }
        return to;
    }

    @Override
    String text() throws BadMessageException {
        int end = end();
        if (form != Form.STRING) {
            return json();
        }
        String plain = text(bytes, from + 1, end - 1);
        if (!escaped) {
            return plain;
        }
        try (JsonParser parser = JsonLimits.parser(bytes, from, end)) {
            return parser.nextTextValue();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Jackson lets overlong forms and surrogates pass. */
    static String text(byte[] utf8, int from, int to) throws BadMessageException {
        String text = new String(utf8, from, to - from, UTF_8);
        try {
            return text.indexOf('\uFFFD') < 0
                    ? text
                    : UTF_8.newDecoder()
                            .decode(ByteBuffer.wrap(utf8, from, to - from))
                            .toString();
        } catch (CharacterCodingException e) {
            throw new BadMessageException("A string is not valid UTF-8.");
        }
    }

    @Override
    String json() {
        return new String(bytes, from, end() - from, UTF_8);
    }

    @Override
    void addTo(CellSink cells, CellKind kind) throws BadMessageException {
        int end = end();
        if (escaped) {
            byte[] utf8 = utf8(text());
            cells.add(kind, utf8, 0, utf8.length);
        } else if (form == Form.STRING) {
            cells.add(kind, bytes, from + 1, end - 1);
        } else {
            cells.add(kind, bytes, from, end);
        }
    }

    /** {@link String#getBytes} would write a question mark for half a character. */
    static byte[] utf8(String text) throws BadMessageException {
        try {
            ByteBuffer utf8 = UTF_8.newEncoder().encode(CharBuffer.wrap(text));
            byte[] bytes = new byte[utf8.remaining()];
            utf8.get(bytes);
            return bytes;
        } catch (CharacterCodingException e) {
            throw new BadMessageException("The string holds only half of a character (a lone surrogate).");
        }
    }

    @Override
    boolean isText(String text) throws BadMessageException {
        if (form != Form.STRING || end() - from - 2 < text.length()) {
            return false;
        }
        byte first = bytes[from + 1];
        boolean differs = first > 0 && first != '\\' && !text.isEmpty() && first != text.charAt(0);
        return !differs && super.isText(text);
    }

    @Override
    boolean isSameAs(MessageValue other) {
        return other instanceof JsonMessageValue json
                && Arrays.equals(bytes, from, end(), json.bytes, json.from, json.end());
    }

    @Override
    long asLong() throws BadMessageException {
        if (form != Form.NUMBER || to - from > MAX_SAFE_DIGITS) {
            return super.asLong();
        }
        long number = 0;
        for (int at = from; at < to; at++) {
            if (bytes[at] < '0' || bytes[at] > '9') {
                return super.asLong();
            }
            number = 10 * number + bytes[at] - '0';
        }
        return number;
    }
}
