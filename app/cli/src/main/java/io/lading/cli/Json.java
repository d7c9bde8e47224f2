package io.lading.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.SerializableString;
import com.fasterxml.jackson.core.io.CharacterEscapes;
import com.fasterxml.jackson.core.io.SerializedString;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Prints the one object of {@code --json}. */
final class Json {
    /** Writes an object's fields. */
    interface Fields {
        void writeTo(JsonGenerator json) throws IOException;
    }

    private Json() {}

    static void print(PrintStream out, Fields fields) {
        try (JsonGenerator json = new JsonFactory().createGenerator(new OutputStreamWriter(out, UTF_8))) {
            json.disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET).setCharacterEscapes(new Controls());
            json.writeStartObject();
            fields.writeTo(json);
            json.writeEndObject();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        out.print('\n');
    }

    static String text(Fields fields) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        print(new PrintStream(bytes, true, UTF_8), fields);
        return bytes.toString(UTF_8);
    }

    static void status(JsonGenerator json, Outcome outcome, @Nullable String error) throws IOException {
        json.writeStringField("status", outcome.word());
        json.writeStringField("error", error);
    }

    static void texts(JsonGenerator json, String name, List<String> texts) throws IOException {
        json.writeArrayFieldStart(name);
        for (String text : texts) {
            json.writeString(text);
        }
        json.writeEndArray();
    }

    /** JSON lets DEL, the C1 controls and the bidi controls through, and a terminal would obey them. */
    private static final class Controls extends CharacterEscapes {
        private static final long serialVersionUID = 1L;

        @Override
        public int[] getEscapeCodesForAscii() {
            int[] codes = standardAsciiEscapesForJSON();
            codes[0x7F] = ESCAPE_STANDARD;
            return codes;
        }

        @Override
        public @Nullable SerializableString getEscapeSequence(int c) {
            return Text.isControl(c) ? new SerializedString(Text.unicodeEscape((char) c)) : null;
        }
    }
}
