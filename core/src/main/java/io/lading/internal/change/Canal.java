package io.lading.internal.change;

import io.lading.internal.change.Report.Action;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads Canal's flat messages, each of which holds many rows. */
final class Canal {
    private static final int MOST_SCHEMAS = 2000;

    private final Memo<String, ValueSchema> schemas = Memo.byEquality(MOST_SCHEMAS);

    Report read(Datum message) throws Unreadable {
        String type = Objects.toString(message.textOf("type"), "");
        Source source = Source.of(message);
        return switch (type) {
            case "INSERT" -> rows(Action.INSERT, source, message);
            case "UPDATE" -> rows(Action.UPDATE, source, message);
            case "DELETE" -> rows(Action.DELETE, source, message);
            case "TRUNCATE" -> Report.truncate(source);
            case "ERASE" ->
                Report.schemaChange(
                        "Schema changes (ERASE " + source.fullName() + ")",
                        DdlRemoval.ofDrop(message.textOf("sql"), source));
            case "CREATE", "ALTER", "RENAME", "CINDEX", "DINDEX" ->
                Report.schemaChange(
                        "Schema changes (" + type + " " + source.fullName() + ")", removal(message, source));
            case "QUERY" -> Report.schemaChange("Canal's QUERY messages", removal(message, source));
            case "GTID", "XACOMMIT", "XAROLLBACK", "MHEARTBEAT" -> Report.noChange("Canal's " + type + " messages");
            default ->
                throw new Unreadable("The event has no \"type\" that Canal sends.", "Correct the event, or --format.");
        };
    }

    private static @Nullable DdlRemoval removal(Datum message, Source source) throws Unreadable {
        return DdlRemoval.parse(Objects.toString(message.textOf("sql"), ""), source);
    }

    private Report rows(Action action, Source source, Datum message) throws Unreadable {
        Datum data = message.get("data");
        if (data.form() != Datum.Form.ARRAY) {
            throw new Unreadable(
                    "The event has no list of rows in \"data\".", "Have the source log rows (binlog_format=ROW).");
        }
        List<Datum> old = action == Action.UPDATE ? message.get("old").parts() : List.of();
        if (!old.isEmpty() && old.size() != data.parts().size()) {
            throw new Unreadable("The event's \"old\" and \"data\" differ in their number of rows.");
        }
        ValueSchema schema = schema(message.get("mysqlType"));
        List<Report.Row> rows = new ArrayList<>();
        for (Datum row : data.parts()) {
            if (!row.isObject()) {
                throw new Unreadable("A row in the event's \"data\" is no object.");
            }
            rows.add(new Report.Row(
                    new Typed(row, schema), old.isEmpty() ? Typed.NULL : new Typed(old.get(rows.size()), schema)));
        }
        List<String> keyFields = message.get("pkNames").texts();
        return Report.of(action, source, keyFields, keyFields.isEmpty() && message.has("pkNames"), rows);
    }

    private ValueSchema schema(Datum types) throws Unreadable {
        return schemas.get(types.json(), text -> {
            Map<String, ValueSchema> fields = new HashMap<>();
            for (String field : types.names()) {
                fields.put(field, new ValueSchema(MySqlTypes.TYPE, types.textOf(field), Map.of(), Map.of(), null));
            }
            return new ValueSchema("struct", null, Map.of(), fields, null);
        });
    }
}
