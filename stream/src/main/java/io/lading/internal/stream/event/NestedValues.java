package io.lading.internal.stream.event;

import io.lading.spi.CellKind;
import io.lading.stream.ValueSchema;
import io.lading.stream.spi.EventField;
import io.lading.stream.spi.RowImage;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Arrays, maps and structs become JSON, in which dates and decimals are spelled out as in a column of their own. */
final class NestedValues {
    private NestedValues() {}

    static SourceType of(ValueSchema schema) {
        if (!hasLogicalPart(schema)) {
            return SourceType.plain("json");
        }
        Map<ValueSchema, SourceType> types = new HashMap<>();
        schema.parts().forEach(part -> types.put(part, LogicalTypes.of(part)));
        return new SourceType("json", (value, cells) -> {
            boolean named = value.isObject();
            if (!named
                    && (value.form() != MessageValue.Form.ARRAY
                            || !schema.type().equals("array"))) {
                // A map whose keys are no strings comes as a list of pairs.
                cells.add(CellKind.JSON, value.json());
                return;
            }
            StringBuilder json = new StringBuilder(named ? "{" : "[");
            for (int index = 0; index < value.parts().size(); index++) {
                String name = named ? value.names().get(index) : "";
                json.append(index == 0 ? "" : ",").append(named ? MessageValue.quoted(name) + ":" : "");
                append(value.parts().get(index), types.getOrDefault(schema.part(name), SourceType.UNKNOWN), json);
            }
            cells.add(CellKind.JSON, json.append(named ? '}' : ']').toString());
        });
    }

    private static boolean hasLogicalPart(ValueSchema schema) {
        return schema.parts().stream().anyMatch(part -> !part.name().isEmpty() || hasLogicalPart(part));
    }

    private static void append(MessageValue value, SourceType type, StringBuilder json) throws BadMessageException {
        if (value.isNull()) {
            json.append("null");
            return;
        }
        RowImage.Builder builder = new RowImage.Builder();
        type.decoder().decode(value, builder);
        RowImage cell = builder.build(List.of(new EventField("", null)));
        String text = cell.kind(0) == CellKind.BYTES ? "" : JsonMessageValue.text(cell.bytes(), 0, cell.end(0));
        json.append(
                switch (cell.kind(0)) {
                    case NUMBER, BOOLEAN, JSON -> text;
                    case BYTES -> MessageValue.quoted(cell.bytes());
                    default -> MessageValue.quoted(text);
                });
    }
}
