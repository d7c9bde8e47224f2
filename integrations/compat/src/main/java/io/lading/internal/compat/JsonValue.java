package io.lading.internal.compat;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import io.lading.RefusedException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A part of a JSON document. What is missing or null is empty in every way.
 *
 * @param text a string, number or boolean as it is written
 */
public record JsonValue(String text, List<JsonValue> items, Map<String, JsonValue> members) {
    public static final JsonValue MISSING = new JsonValue("", List.of(), Map.of());

    public static JsonValue read(Path file) {
        return parse(JobFiles.read(file), file.toString());
    }

    public static JsonValue parse(String json, String name) {
        return parse(json.getBytes(StandardCharsets.UTF_8), name);
    }

    private static JsonValue parse(byte[] json, String name) {
        JsonFactory factory = JsonFactory.builder()
                .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_TRAILING_COMMA)
                .build();
        try (JsonParser parser = factory.createParser(json)) {
            if (parser.nextToken() == null) {
                throw new RefusedException(name + " is empty.");
            }
            JsonValue value = current(parser);
            if (parser.nextToken() != null) {
                throw new JsonParseException(parser, "Text after the document");
            }
            return value;
        } catch (IOException e) {
            // The parser's own words may quote a password.
            JsonLocation at = e instanceof JsonProcessingException fault ? fault.getLocation() : null;
            throw new RefusedException(name + " is not JSON in UTF-8, or repeats a key"
                    + (at == null ? "." : ": see line " + at.getLineNr() + ", column " + at.getColumnNr() + "."));
        }
    }

    private static JsonValue current(JsonParser parser) throws IOException {
        if (parser.currentToken().isScalarValue()) {
            return new JsonValue(parser.getValueAsString(""), List.of(), Map.of());
        }
        List<JsonValue> items = new ArrayList<>();
        Map<String, JsonValue> members = new LinkedHashMap<>();
        while (!parser.nextToken().isStructEnd()) {
            if (parser.currentToken() == JsonToken.FIELD_NAME) {
                String name = parser.currentName();
                parser.nextToken();
                members.put(name, current(parser));
            } else {
                items.add(current(parser));
            }
        }
        return new JsonValue("", items, members);
    }

    public JsonValue get(String name) {
        return members.getOrDefault(name, MISSING);
    }

    public String text(String name) {
        return get(name).text();
    }

    public boolean isEmpty() {
        return text.isEmpty() && items.isEmpty() && members.isEmpty();
    }
}
