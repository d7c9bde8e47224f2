package io.lading.internal.stream.event;

import io.lading.Option;
import io.lading.internal.stream.event.RawChange.Action;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads Maxwell's messages. */
final class MaxwellParser {
    private static final String KEY_PREFIX = "pk.";

    private MaxwellParser() {}

    static RawChange read(ValueWithSchema message, MessageValue key) throws BadMessageException {
        String type = Objects.toString(message.content().textOf("type"), "");
        SourceTable source = SourceTable.of(message.content());
        return switch (type) {
            case "insert" -> row(Action.INSERT, source, message, key);
            case "update" -> row(Action.UPDATE, source, message, key);
            case "delete" -> row(Action.DELETE, source, message, key);
            case "bootstrap-insert" -> row(Action.SNAPSHOT, source, message, key);
            case "bootstrap-start", "bootstrap-complete" -> RawChange.noChange("Bootstrap markers");
            case "heartbeat" -> RawChange.noChange("Heartbeats");
            case "table-create", "table-alter", "table-drop", "database-create", "database-alter", "database-drop" ->
                RawChange.schemaChange(
                        "Schema changes (" + type + " " + source.fullName() + ")",
                        removal(type, source, message.content()));
            default ->
                throw new BadMessageException(
                        "The event has no \"type\" that Maxwell sends.", "Correct the event, or ", Option.FORMAT, ".");
        };
    }

    private static @Nullable DdlRemoval removal(String type, SourceTable source, MessageValue message)
            throws BadMessageException {
        String sql = message.textOf("sql");
        if (type.equals("database-drop")) {
            return new DdlRemoval(DdlRemoval.Kind.DATABASE, List.of(source));
        }
        return type.equals("table-drop")
                ? DdlRemoval.ofDrop(sql, source)
                : DdlRemoval.parse(Objects.toString(sql, ""), source);
    }

    private static RawChange row(Action action, SourceTable source, ValueWithSchema message, MessageValue key)
            throws BadMessageException {
        List<String> keyFields = message.content().get("primary_key_columns").texts();
        if (keyFields.isEmpty()) {
            keyFields = key.names().stream()
                    .filter(name -> name.startsWith(KEY_PREFIX))
                    .map(name -> name.substring(KEY_PREFIX.length()))
                    .toList();
        }
        ValueWithSchema before = action == Action.UPDATE ? message.get("old") : ValueWithSchema.NULL;
        // The key of a row that has none of its own is a random "_uuid".
        boolean keyless = keyFields.isEmpty() && (message.content().has("primary_key_columns") || key.has("_uuid"));
        return RawChange.of(
                action,
                source,
                keyFields,
                keyless,
                List.of(new RawChange.Row(RawChange.requireRow(message, "data"), before)));
    }
}
