package io.lading.internal.change;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a message says, before any setting is applied.
 *
 * @param subject what a message that is no change is, in the plural: "Heartbeats"
 * @param keyless whether the source says that its table has no key
 * @param ddl what a schema change takes away, if anything
 */
record Report(
        Action action,
        Source source,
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
    record Row(Typed values, Typed before) {}

    static Report of(Action action, Source source, Typed values, Typed before) {
        return of(action, source, List.of(), false, List.of(new Row(values, before)));
    }

    static Report of(Action action, Source source, List<String> keyFields, boolean keyless, List<Row> rows) {
        return new Report(action, source, keyFields, rows, "", keyless, null);
    }

    static Report truncate(Source source) {
        return of(Action.TRUNCATE, source, List.of(), false, List.of());
    }

    static Report noChange(String subject) {
        return schemaChange(subject, null);
    }

    static Report schemaChange(String subject, @Nullable DdlRemoval ddl) {
        return new Report(Action.NONE, Source.UNKNOWN, List.of(), List.of(), subject, false, ddl);
    }

    static Typed requireRow(Typed message, String member) throws Unreadable {
        Typed row = message.get(member);
        if (!row.datum().isObject()) {
            throw new Unreadable("The event has no row in \"" + member + "\".");
        }
        return row;
    }
}
