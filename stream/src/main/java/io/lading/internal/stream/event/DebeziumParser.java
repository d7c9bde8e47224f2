package io.lading.internal.stream.event;

import io.lading.Option;
import io.lading.internal.stream.event.RawChange.Action;
import io.lading.stream.ValueSchema;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads Debezium's envelopes, and rows that stand alone. */
final class DebeziumParser {
    /** What {@code add.fields} can put beside a flattened row's columns. */
    private static final Pattern METADATA =
            Pattern.compile("__(deleted|op|table|db|schema|name|connector|version|snapshot"
                    + "|ts_[mun]s|lsn|txId|xmin|sequence|file|pos|row|gtid|server_id|thread|query|(source|transaction)_\\w+"
                    + "|dbz__physicalTableIdentifier)");

    private static final Set<String> HEARTBEAT = Set.of("ts_ms", "ts_us", "ts_ns");

    private DebeziumParser() {}

    static boolean isMetadata(String field) {
        return METADATA.matcher(field).matches();
    }

    /** Whether a message is an envelope or one of Debezium's notices, as against a row. */
    static boolean isOwn(ValueWithSchema message) throws BadMessageException {
        if (!message.schema().name().isEmpty()) {
            return message.schema().name().endsWith(".Envelope") || isNotice(message.schema());
        }
        MessageValue content = message.content();
        return content.has("op")
                && (content.has("before")
                        || content.has("after")
                        || content.get("source").has("connector"));
    }

    private static boolean isNotice(ValueSchema schema) {
        return schema.name().startsWith("io.debezium.connector.");
    }

    static RawChange envelope(ValueWithSchema message) throws BadMessageException {
        MessageValue content = message.content();
        String operation = content.textOf("op");
        if (operation == null) {
            return notice(message);
        }
        MessageValue block = content.get("source");
        String table = block.textOf("table");
        if (table == null && (block.has("collection") || block.get("connector").isText("mongodb"))) {
            throw new BadMessageException(
                    "The event is an envelope of Debezium's MongoDB connector, whose documents and keys are strings of extended JSON.",
                    "Flatten the events with Debezium's ExtractNewDocumentState transform, and read them with ",
                    Option.FORMAT.with("debezium-flat"),
                    ".");
        }
        SourceTable source = table != null
                ? new SourceTable(block.textOf("db"), block.textOf("schema"), table, block::get)
                : SourceTable.named(message.schema(), ".Envelope");
        return switch (operation) {
            case "c", "r", "u" -> {
                ValueWithSchema before = operation.equals("u") ? message.get("before") : ValueWithSchema.NULL;
                yield RawChange.of(action(operation), source, RawChange.requireRow(message, "after"), before);
            }
            case "d" -> RawChange.of(Action.DELETE, source, message.get("before"), ValueWithSchema.NULL);
            case "t" -> RawChange.truncate(source);
            case "m" -> RawChange.noChange("Logical messages");
            default -> throw unknown(operation);
        };
    }

    private static RawChange notice(ValueWithSchema message) throws BadMessageException {
        MessageValue content = message.content();
        if (content.has("ddl") || content.has("tableChanges")) {
            return RawChange.schemaChange("Schema changes", removal(content));
        }
        if (content.has("id")
                && (content.get("status").isText("BEGIN")
                        || content.get("status").isText("END"))) {
            return RawChange.noChange("Transaction markers");
        }
        if (!content.names().isEmpty() && HEARTBEAT.containsAll(content.names())) {
            return RawChange.noChange("Heartbeats");
        }
        if (isNotice(message.schema())) {
            return RawChange.noChange("Debezium's notices");
        }
        throw new BadMessageException(
                "The event has no \"op\", so it is no Debezium envelope.",
                "For rows that stand alone, use ",
                Option.FORMAT.with("debezium-flat"),
                " or jsonl.");
    }

    private static @Nullable DdlRemoval removal(MessageValue change) throws BadMessageException {
        MessageValue block = change.get("source");
        // A snapshot drops and creates each table only to record its definition.
        if (isOfSnapshot(block) || isOfSnapshot(change.get("position"))) {
            return null;
        }
        String database = change.has("databaseName") ? change.textOf("databaseName") : block.textOf("db");
        SourceTable source = new SourceTable(database, block.textOf("schema"), block.textOf("table"), block::get);
        for (MessageValue table : change.get("tableChanges").parts()) {
            if (table.get("type").isText("DROP")) {
                return DdlRemoval.ofDrop(change.textOf("ddl"), source);
            }
        }
        return DdlRemoval.parse(Objects.toString(change.textOf("ddl"), ""), source);
    }

    /** @param block an event's "source", or the "position" in a record of the schema history */
    private static boolean isOfSnapshot(MessageValue block) throws BadMessageException {
        return !Objects.toString(block.textOf("snapshot"), "false").equals("false");
    }

    static RawChange flatOrNotice(ValueWithSchema message, MessageValue key) throws BadMessageException {
        return isNoticeAmongRows(message.content(), key) ? notice(message) : flat(message);
    }

    /** Flattening lets notices through as they are. Without a schema, only all their members tell them from rows. */
    private static boolean isNoticeAmongRows(MessageValue message, MessageValue key) throws BadMessageException {
        List<String> names = message.names();
        if (names.isEmpty()) {
            return false;
        }
        return switch (names.get(0)) {
            case "ts_ms" -> HEARTBEAT.containsAll(names) && key.has("serverName");
            case "status" -> names.containsAll(List.of("id", "event_count", "data_collections"));
            case "source" -> names.containsAll(List.of("databaseName", "ddl", "tableChanges"));
            default -> false;
        };
    }

    /** Whether a row that stands alone bears a mark of Debezium's flattening. */
    static boolean isFlattened(MessageValue row) throws BadMessageException {
        return row.has("__op")
                || row.has("__table")
                || row.has("__source_ts_ms")
                || row.get("__deleted").isText("false");
    }

    static RawChange flat(ValueWithSchema message) throws BadMessageException {
        if (isNotice(message.schema())) {
            return notice(message);
        }
        MessageValue row = message.content();
        SourceTable.Members members = name -> row.has("__" + name) ? row.get("__" + name) : row.get("__source_" + name);
        SourceTable source = row.has("__table") || row.has("__source_table")
                ? new SourceTable(
                        text(members.get("db")), text(members.get("schema")), text(members.get("table")), members)
                : SourceTable.named(message.schema(), ".Value");
        String operation = row.textOf("__op");
        String deleted = Objects.toString(row.textOf("__deleted"), "false");
        if (!deleted.equals("true") && !deleted.equals("false")) {
            throw new BadMessageException("The event's \"__deleted\" is neither true nor false.");
        }
        Action action = deleted.equals("true") ? Action.DELETE : operation == null ? Action.UPSERT : action(operation);
        return RawChange.of(action, source, message, ValueWithSchema.NULL);
    }

    private static @Nullable String text(MessageValue value) throws BadMessageException {
        return value.isNull() ? null : value.text();
    }

    private static Action action(String operation) throws BadMessageException {
        return switch (operation) {
            case "c" -> Action.INSERT;
            case "r" -> Action.SNAPSHOT;
            case "u" -> Action.UPDATE;
            case "d" -> Action.DELETE;
            default -> throw unknown(operation);
        };
    }

    private static BadMessageException unknown(String operation) {
        return new BadMessageException("The event's operation is none that Debezium sends for a row.")
                .in("op", operation);
    }
}
