package io.lading.internal.stream.event;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import io.lading.spi.CellKind;
import io.lading.stream.Payload;
import io.lading.stream.ValueSchema;
import io.lading.stream.spi.CellSink;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A message or a part of one, whether it came as JSON or as Java objects. */
abstract class MessageValue {
    @SuppressWarnings(
            "ClassInitializationDeadlock") // Only this class makes a JavaMessageValue, so it always comes first.
    static final MessageValue NULL = new JavaMessageValue(null);

    enum Form {
        NULL,
        BOOLEAN,
        NUMBER,
        STRING,
        BYTES,
        OBJECT,
        ARRAY
    }

    /** Wraps a Java value, as {@link Payload#of(Object, ValueSchema)} takes it. */
    static MessageValue of(@Nullable Object value) {
        return value instanceof MessageValue content ? content : new JavaMessageValue(value);
    }

    abstract Form form();

    /** An object's names; none for anything else. */
    abstract List<String> names() throws BadMessageException;

    /** An object's values or an array's elements; none for anything else. */
    abstract List<MessageValue> parts() throws BadMessageException;

    /** A string's content, a number's digits, or else JSON. */
    abstract String text() throws BadMessageException;

    /** As JSON, in which bytes are Base64. */
    abstract String json();

    /** Adds its {@link #text}. */
    void addTo(CellSink cells, CellKind kind) throws BadMessageException {
        cells.add(kind, text());
    }

    /** Whether it is a string with this content. */
    boolean isText(String text) throws BadMessageException {
        return form() == Form.STRING && text().equals(text);
    }

    /** A cheap test for equality. False does not prove that they differ. */
    abstract boolean isSameAs(MessageValue other);

    /** Its bytes, which a string spells in Base64. */
    byte[] bytes() throws BadMessageException {
        if (form() != Form.STRING) {
            throw BadMessageException.expected("Base64");
        }
        try {
            return Base64.getDecoder().decode(text());
        } catch (IllegalArgumentException e) {
            throw BadMessageException.expected("Base64");
        }
    }

    long asLong() throws BadMessageException {
        try {
            // Tools that rewrite JSON can turn 7 into 7.0.
            String digits = text();
            return Long.parseLong(digits, 0, digits.length() - (digits.endsWith(".0") ? 2 : 0), 10);
        } catch (NumberFormatException e) {
            throw BadMessageException.expected("a whole number of 64 bits");
        }
    }

    final boolean isNull() {
        return form() == Form.NULL;
    }

    final boolean isObject() {
        return form() == Form.OBJECT;
    }

    final boolean has(String name) throws BadMessageException {
        return names().contains(name);
    }

    /** {@link #NULL} if it has no such member. */
    final MessageValue get(String name) throws BadMessageException {
        int index = names().indexOf(name);
        return index < 0 ? NULL : parts().get(index);
    }

    final @Nullable String textOf(String name) throws BadMessageException {
        MessageValue member = get(name);
        return member.isNull() ? null : member.text();
    }

    final List<String> texts() throws BadMessageException {
        List<String> texts = new ArrayList<>();
        for (MessageValue part : parts()) {
            texts.add(part.text());
        }
        return texts;
    }

    static String quoted(String text) {
        return '"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"';
    }

    static String quoted(byte[] bytes) {
        return '"' + Base64.getEncoder().encodeToString(bytes) + '"';
    }
}
