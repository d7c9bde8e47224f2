package io.lading.internal.compat.cdap;

import io.lading.RefusedException;
import io.lading.internal.compat.JsonValue;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** A record's fields, from CDAP's Avro-like schema. */
record CdapSchema(List<Field> fields) {
    /** @param type the logical type if there is one, else the plain one */
    record Field(String name, String type, boolean nullable) {
        /** The steps of {@code --convert} that read the field as CDAP's formats write it. */
        List<String> steps() {
            List<String> steps = new ArrayList<>(
                    switch (type) {
                        case "int", "long", "float", "double", "decimal", "string", "datetime" -> List.<String>of();
                        case "boolean" -> List.of("boolean");
                        case "bytes" -> List.of("base64");
                        case "date" -> List.of("epoch:days", "year");
                        case "time-millis" -> List.of("clock:millis");
                        case "time-micros" -> List.of("clock:micros");
                        case "timestamp-millis" -> List.of("epoch:millis");
                        case "timestamp-micros" -> List.of("epoch:micros");
                        default ->
                            throw new RefusedException(
                                    "Field \"" + name + "\" has the type " + type + ", which the sink does not take.");
                    });
            if (!nullable) {
                steps.add("required");
            }
            return steps;
        }
    }

    static CdapSchema parse(String json) {
        List<Field> fields = new ArrayList<>();
        Set<String> seen = new HashSet<>();
        for (JsonValue field : JsonValue.parse(json, "The schema").get("fields").items()) {
            String name = field.text("name");
            if (!name.matches("[^,=]+") || !seen.add(name.toLowerCase(Locale.ROOT))) {
                throw new RefusedException("The schema has the field \"" + name
                        + "\" twice, whatever the case, or with no name, or with a comma or = in it.");
            }
            JsonValue type = field.get("type");
            List<JsonValue> choices = type.items().isEmpty() ? List.of(type) : type.items();
            List<String> types = choices.stream()
                    .map(CdapSchema::typeName)
                    .filter(each -> !each.equals("null"))
                    .toList();
            fields.add(new Field(name, types.size() == 1 ? types.get(0) : "union", types.size() < choices.size()));
        }
        if (fields.isEmpty()) {
            throw new RefusedException("The schema has no fields.");
        }
        return new CdapSchema(fields);
    }

    private static String typeName(JsonValue type) {
        String logical = type.text("logicalType");
        String name = !logical.isEmpty() ? logical : type.members().isEmpty() ? type.text() : type.text("type");
        return name.toLowerCase(Locale.ROOT).replace('_', '-');
    }

    List<String> names() {
        return fields.stream().map(Field::name).toList();
    }

    boolean has(String name) {
        return fields.stream().anyMatch(field -> field.name().equalsIgnoreCase(name));
    }

    CdapSchema only(List<String> names) {
        return filter(names, true);
    }

    CdapSchema without(List<String> names) {
        return filter(names, false);
    }

    private CdapSchema filter(List<String> names, boolean among) {
        return new CdapSchema(fields.stream()
                .filter(field -> names.stream().anyMatch(field.name()::equalsIgnoreCase) == among)
                .toList());
    }
}
