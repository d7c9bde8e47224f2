package io.lading.internal.change;

import io.lading.internal.schema.Names;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Where a change was made.
 *
 * @param members whatever the message says of that, such as {@code lsn}
 */
record Source(
        @Nullable String database,
        @Nullable String schema,
        @Nullable String table,
        Members members) {
    static final Source UNKNOWN = new Source(null, null, null, name -> Datum.NULL);

    /** Looks a member up. */
    interface Members {
        Datum get(String name) throws Unreadable;
    }

    /** From a Debezium topic's name, {@code prefix.database.table}, in which a schema can take the database's place. */
    static Source named(String topic) {
        String[] parts = topic.split("\\.", -1);
        return parts.length < 3
                ? UNKNOWN
                : new Source(
                        parts[parts.length - 2], parts[parts.length - 2], parts[parts.length - 1], UNKNOWN.members);
    }

    /** From a schema that Debezium named after its topic. */
    static Source named(ValueSchema schema, String ending) {
        return schema.name.endsWith(ending)
                ? named(schema.name.substring(0, schema.name.length() - ending.length()))
                : UNKNOWN;
    }

    /** From the members that Maxwell and Canal share. */
    static Source of(Datum message) throws Unreadable {
        return new Source(message.textOf("database"), null, message.textOf("table"), message::get);
    }

    Datum get(String name) throws Unreadable {
        return switch (name) {
            case "db", "database" -> Datum.of(database);
            case "schema" -> Datum.of(schema);
            case "table" -> Datum.of(table);
            default -> members.get(name);
        };
    }

    boolean isSameTable(Source other) {
        return Objects.equals(table, other.table)
                && Objects.equals(database, other.database)
                && Objects.equals(schema, other.schema);
    }

    /** A copy that holds nothing of its message. */
    Source withoutMembers() {
        return new Source(database, schema, table, UNKNOWN.members);
    }

    /** Whether it is a table that Lading keeps for itself at the source. */
    boolean isLadingTable() {
        return table != null && table.startsWith(Names.OWN_PREFIX);
    }

    /** The table's name with all that qualifies it. */
    String fullName() {
        return (database == null ? "" : database + ".")
                + (schema == null || schema.equals(database) ? "" : schema + ".")
                + (table == null ? "" : table);
    }
}
