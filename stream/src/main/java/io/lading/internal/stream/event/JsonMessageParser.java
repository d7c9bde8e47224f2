package io.lading.internal.stream.event;

import io.lading.stream.ValueSchema;
import io.lading.stream.spi.BoundedCache;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads JSON that may be wrapped with its schema. A schema that comes again is compared, not parsed. */
final class JsonMessageParser {
    private static final int MAX_SCHEMAS = 2000;

    /** @param bytes a message from its start up to its payload */
    @SuppressWarnings("ArrayRecordComponent") // Prefixes are never compared as records.
    private record SchemaPrefix(byte[] bytes, ValueSchema schema) {}

    /** The most recently used comes first. */
    private final List<SchemaPrefix> prefixes = new ArrayList<>();

    private final BoundedCache<String, ValueSchema> schemas = BoundedCache.byEquality(MAX_SCHEMAS);

    ValueWithSchema read(byte[] bytes, int from, int to) throws BadMessageException {
        ValueWithSchema known =
                prefixes.isEmpty() || to == from || bytes[to - 1] != '}' ? null : readKnown(bytes, from, to);
        if (known != null) {
            return known;
        }
        JsonMessageValue whole = JsonMessageValue.parse(bytes, from, to);
        MessageValue schema = whole.get("schema");
        boolean wrapped = whole.names().size() == 2
                && whole.has("schema")
                && whole.has("payload")
                && (schema.isNull() || schema.has("type"));
        if (!wrapped) {
            return new ValueWithSchema(whole, ValueSchema.NONE);
        }
        if (prefixes.size() >= MAX_SCHEMAS) {
            prefixes.clear();
        }
        ValueSchema read = schemas.get(schema.json(), text -> schemaOf(schema));
        JsonMessageValue payload = (JsonMessageValue) whole.get("payload");
        if (whole.names().get(0).equals("schema") && bytes[to - 1] == '}') {
            prefixes.add(0, new SchemaPrefix(Arrays.copyOfRange(bytes, from, payload.start()), read));
        }
        return new ValueWithSchema(payload, read);
    }

    /** Reads the schema that the JSON converter wrote. */
    private static ValueSchema schemaOf(MessageValue json) throws BadMessageException {
        if (json.isNull()) {
            return ValueSchema.NONE;
        }
        Map<String, String> parameters = new HashMap<>();
        MessageValue given = json.get("parameters");
        for (String parameter : given.names()) {
            parameters.put(parameter, given.get(parameter).text());
        }
        Map<String, ValueSchema> fields = new HashMap<>();
        for (MessageValue field : json.get("fields").parts()) {
            fields.put(field.get("field").text(), schemaOf(field));
        }
        MessageValue elements = json.has("items") ? json.get("items") : json.get("values");
        return new ValueSchema(
                json.get("type").text(),
                json.textOf("name"),
                parameters,
                fields,
                elements.isNull() ? null : schemaOf(elements));
    }

    private @Nullable ValueWithSchema readKnown(byte[] bytes, int from, int to) {
        for (int index = 0; index < prefixes.size(); index++) {
            SchemaPrefix prefix = prefixes.get(index);
            int length = prefix.bytes().length;
            if (length < to - from && Arrays.equals(prefix.bytes(), 0, length, bytes, from, from + length)) {
                if (index > 0) {
                    prefixes.add(0, prefixes.remove(index));
                }
                try {
                    return new ValueWithSchema(JsonMessageValue.parse(bytes, from + length, to - 1), prefix.schema());
                } catch (BadMessageException e) {
                    // Reading the whole message tells what is wrong with it.
                    return null;
                }
            }
        }
        return null;
    }
}
