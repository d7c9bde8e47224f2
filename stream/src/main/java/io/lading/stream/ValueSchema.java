package io.lading.stream;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A Kafka Connect schema. Readers know it by identity, so make it once for all the messages that share it. */
public final class ValueSchema {
    /** Stands for the schema of a message that has none. */
    public static final ValueSchema NONE = new ValueSchema("", null, Map.of(), Map.of(), null);

    private final String type;
    private final String name;
    private final Map<String, String> parameters;
    private final Map<String, ValueSchema> fields;
    private final @Nullable ValueSchema elements;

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

    /** The type, as the JSON converter spells it. */
    public String type() {
        return type;
    }

    /** The logical type's full name; empty if there is none. */
    public String name() {
        return name;
    }

    /** The logical type's parameters, such as a decimal's scale. */
    public Map<String, String> parameters() {
        return parameters;
    }

    /** The schemas of a struct's fields, or the one schema of an array's items or a map's values. */
    public Collection<ValueSchema> parts() {
        return elements != null ? List.of(elements) : fields.values();
    }

    /** The schema of a struct's field; {@link #NONE} if it has no such field. */
    public ValueSchema field(String field) {
        return fields.getOrDefault(field, NONE);
    }

    /** The schema of the named member of a struct or map, or of an array's element. */
    public ValueSchema part(String member) {
        return elements != null ? elements : field(member);
    }

    /** A parameter that is a number, or else {@code otherwise}. */
    public int number(String parameter, int otherwise) {
        String text = parameters.get(parameter);
        return text != null && text.matches("-?\\d{1,9}") ? Integer.parseInt(text) : otherwise;
    }
}
