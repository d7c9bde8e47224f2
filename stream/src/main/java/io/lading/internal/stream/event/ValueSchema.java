package io.lading.internal.stream.event;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A Kafka Connect schema. Readers know it by identity, so make it once for all the messages that share it. */
public final class ValueSchema {
    /** Stands for the schema of a message that has none. */
    public static final ValueSchema NONE = new ValueSchema("", null, Map.of(), Map.of(), null);

    final String type;
    final String name;
    final Map<String, String> parameters;
    final Map<String, ValueSchema> fields;
    final @Nullable ValueSchema elements;

    /**
     * @param type as the JSON converter spells it: {@code int32}, {@code float}, {@code double}, {@code struct}
     * @param name the logical type's full name
     * @param elements an array's items, or a map's values
     */
    public ValueSchema(
            String type,
            @Nullable String name,
            Map<String, String> parameters,
            Map<String, ValueSchema> fields,
            @Nullable ValueSchema elements) {
        this.type = type;
        this.name = name == null ? "" : name;
        this.parameters = parameters;
        this.fields = fields;
        this.elements = elements;
    }

    /** Reads what the JSON converter wrote. */
    static ValueSchema from(MessageValue json) throws BadMessageException {
        if (json.isNull()) {
            return NONE;
        }
        Map<String, String> parameters = new HashMap<>();
        MessageValue given = json.get("parameters");
        for (String parameter : given.names()) {
            parameters.put(parameter, given.get(parameter).text());
        }
        Map<String, ValueSchema> fields = new HashMap<>();
        for (MessageValue field : json.get("fields").parts()) {
            fields.put(field.get("field").text(), from(field));
        }
        MessageValue elements = json.has("items") ? json.get("items") : json.get("values");
        return new ValueSchema(
                json.get("type").text(),
                json.textOf("name"),
                parameters,
                fields,
                elements.isNull() ? null : from(elements));
    }

    ValueSchema field(String field) {
        return fields.getOrDefault(field, NONE);
    }

    /** The schema of the named member of a struct or map, or of an array's element. */
    ValueSchema part(String member) {
        return elements != null ? elements : field(member);
    }

    /** A parameter that is a number, or else {@code otherwise}. */
    int number(String parameter, int otherwise) {
        String text = parameters.get(parameter);
        return text != null && text.matches("-?\\d{1,9}") ? Integer.parseInt(text) : otherwise;
    }
}
