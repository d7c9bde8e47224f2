package io.lading.internal.stream.event;

import io.lading.internal.mapping.SqlNames;
import io.lading.stream.ValueSchema;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Where a change was made.
 *
 * @param members whatever the message says of that, such as {@code lsn}
 */
record SourceTable(
        @Nullable String database,
        @Nullable String schema,
        @Nullable String table,
        Members members) {
    static final SourceTable UNKNOWN = new SourceTable(null, null, null, name -> MessageValue.NULL);

    /** Looks a member up. */
    interface Members {
        MessageValue get(String name) throws BadMessageException;
    }

    /** From a Debezium topic's name, {@code prefix.database.table}, in which a schema can take the database's place. */
    static SourceTable named(String topic) {
        String[] parts = topic.split("\\.", -1);
        return parts.length < 3
                ? UNKNOWN
                : new SourceTable(
                        parts[parts.length - 2], parts[parts.length - 2], parts[parts.length - 1], UNKNOWN.members);
    }

    /** From a schema that Debezium named after its topic. */
    static SourceTable named(ValueSchema schema, String ending) {
        return schema.name().endsWith(ending)
                ? named(schema.name().substring(0, schema.name().length() - ending.length()))
                : UNKNOWN;
    }

    /** From the members that Maxwell and Canal share. */
    static SourceTable of(MessageValue message) throws BadMessageException {
        return new SourceTable(message.textOf("database"), null, message.textOf("table"), message::get);
    }

    MessageValue get(String name) throws BadMessageException {
        return switch (name) {
            case "db", "database" -> MessageValue.of(database);
            case "schema" -> MessageValue.of(schema);
            case "table" -> MessageValue.of(table);
            default -> members.get(name);
        };
    }

    boolean isSameTable(SourceTable other) {
        return Objects.equals(table, other.table)
                && Objects.equals(database, other.database)
                && Objects.equals(schema, other.schema);
    }

    /** A copy that holds nothing of its message. */
    SourceTable withoutMembers() {
        return new SourceTable(database, schema, table, UNKNOWN.members);
    }

    /** Whether it is a table that Lading keeps for itself at the source. */
    boolean isLadingTable() {
        return table != null && table.startsWith(SqlNames.OWN_PREFIX);
    }

    /** The table's name with all that qualifies it. */
    String fullName() {
        return (database == null ? "" : database + ".")
                + (schema == null || schema.equals(database) ? "" : schema + ".")
                + (table == null ? "" : table);
    }
}
