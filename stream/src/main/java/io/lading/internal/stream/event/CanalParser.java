package io.lading.internal.stream.event;

import io.lading.Option;
import io.lading.internal.stream.event.RawChange.Action;
import io.lading.stream.ValueSchema;
import io.lading.stream.spi.BoundedCache;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads Canal's flat messages, each of which holds many rows. */
final class CanalParser {
    private static final int MAX_SCHEMAS = 2000;

    private final BoundedCache<String, ValueSchema> schemas = BoundedCache.byEquality(MAX_SCHEMAS);

    RawChange read(MessageValue message) throws BadMessageException {
        String type = Objects.toString(message.textOf("type"), "");
        SourceTable source = SourceTable.of(message);
        return switch (type) {
            case "INSERT" -> rows(Action.INSERT, source, message);
            case "UPDATE" -> rows(Action.UPDATE, source, message);
            case "DELETE" -> rows(Action.DELETE, source, message);
            case "TRUNCATE" -> RawChange.truncate(source);
            case "ERASE" ->
                RawChange.schemaChange(
                        "Schema changes (ERASE " + source.fullName() + ")",
                        DdlRemoval.ofDrop(message.textOf("sql"), source));
            case "CREATE", "ALTER", "RENAME", "CINDEX", "DINDEX" ->
                RawChange.schemaChange(
                        "Schema changes (" + type + " " + source.fullName() + ")", removal(message, source));
            case "QUERY" -> RawChange.schemaChange("Canal's QUERY messages", removal(message, source));
            case "GTID", "XACOMMIT", "XAROLLBACK", "MHEARTBEAT" -> RawChange.noChange("Canal's " + type + " messages");
            default ->
                throw new BadMessageException(
                        "The event has no \"type\" that Canal sends.", "Correct the event, or ", Option.FORMAT, ".");
        };
    }

    private static @Nullable DdlRemoval removal(MessageValue message, SourceTable source) throws BadMessageException {
        return DdlRemoval.parse(Objects.toString(message.textOf("sql"), ""), source);
    }

    private RawChange rows(Action action, SourceTable source, MessageValue message) throws BadMessageException {
        MessageValue data = message.get("data");
        if (data.form() != MessageValue.Form.ARRAY) {
            throw new BadMessageException(
                    "The event has no list of rows in \"data\".", "Have the source log rows (binlog_format=ROW).");
        }
        List<MessageValue> old = action == Action.UPDATE ? message.get("old").parts() : List.of();
        if (!old.isEmpty() && old.size() != data.parts().size()) {
            throw new BadMessageException("The event's \"old\" and \"data\" differ in their number of rows.");
        }
        ValueSchema schema = schema(message.get("mysqlType"));
        List<RawChange.Row> rows = new ArrayList<>();
        for (MessageValue row : data.parts()) {
            if (!row.isObject()) {
                throw new BadMessageException("A row in the event's \"data\" is no object.");
            }
            rows.add(new RawChange.Row(
                    new ValueWithSchema(row, schema),
                    old.isEmpty() ? ValueWithSchema.NULL : new ValueWithSchema(old.get(rows.size()), schema)));
        }
        List<String> keyFields = message.get("pkNames").texts();
        return RawChange.of(action, source, keyFields, keyFields.isEmpty() && message.has("pkNames"), rows);
    }

    private ValueSchema schema(MessageValue types) throws BadMessageException {
        return schemas.get(types.json(), text -> {
            Map<String, ValueSchema> fields = new HashMap<>();
            for (String field : types.names()) {
                fields.put(field, new ValueSchema(MySqlTypes.TYPE, types.textOf(field), Map.of(), Map.of(), null));
            }
            return new ValueSchema("struct", null, Map.of(), fields, null);
        });
    }
}
