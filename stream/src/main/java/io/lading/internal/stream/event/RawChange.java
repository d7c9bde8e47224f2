package io.lading.internal.stream.event;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a message says, before any setting is applied.
 *
 * @param subject what a message that is no change is, in the plural: "Heartbeats"
 * @param keyless whether the source says that its table has no key
 * @param ddl what a schema change takes away, if anything
 */
record RawChange(
        Action action,
        SourceTable source,
        List<String> keyFields,
        List<Row> rows,
        String subject,
        boolean keyless,
        @Nullable DdlRemoval ddl) {
    /** What happened at the source. */
    enum Action {
        INSERT,
        UPDATE,
        SNAPSHOT,
        /** A row that does not say whether it is new. */
        UPSERT,
        DELETE,
        TOMBSTONE,
        TRUNCATE,
        NONE
    }

    /** The new row, or the old one for a delete, and an update's earlier values. Either can be null. */
    record Row(ValueWithSchema values, ValueWithSchema before) {}

    static RawChange of(Action action, SourceTable source, ValueWithSchema values, ValueWithSchema before) {
        return of(action, source, List.of(), false, List.of(new Row(values, before)));
    }

    static RawChange of(Action action, SourceTable source, List<String> keyFields, boolean keyless, List<Row> rows) {
        return new RawChange(action, source, keyFields, rows, "", keyless, null);
    }

    static RawChange truncate(SourceTable source) {
        return of(Action.TRUNCATE, source, List.of(), false, List.of());
    }

    static RawChange noChange(String subject) {
        return schemaChange(subject, null);
    }

    static RawChange schemaChange(String subject, @Nullable DdlRemoval ddl) {
        return new RawChange(Action.NONE, SourceTable.UNKNOWN, List.of(), List.of(), subject, false, ddl);
    }

    static ValueWithSchema requireRow(ValueWithSchema message, String member) throws BadMessageException {
        ValueWithSchema row = message.get(member);
        if (!row.content().isObject()) {
            throw new BadMessageException("The event has no row in \"" + member + "\".");
        }
        return row;
    }
}
