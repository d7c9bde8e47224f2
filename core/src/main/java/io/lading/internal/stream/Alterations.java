package io.lading.internal.stream;

import io.lading.RefusedException;
import io.lading.internal.server.Column;
import io.lading.internal.server.ColumnCatalog;
import io.lading.internal.server.ColumnType;
import io.lading.internal.server.Definition;
import io.lading.internal.server.Session;
import io.lading.internal.server.Table;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Keeps rows that were checked for a table out of it, if it has been altered since in a way that could change them. */
final class Alterations {
    private static final Set<String> INTEGERS = Set.of("tinyint", "smallint", "mediumint", "int", "bigint");

    private final Table checked;
    private final List<String> key;

    /** The last definition that was found harmless. */
    private volatile String harmless;

    Alterations(Table checked, List<String> key) {
        this.checked = checked;
        this.key = key;
        harmless = checked.definition().essence();
    }

    /** @param session has written to the table in its open transaction, whose metadata lock now holds off any ALTER */
    void requireHarmless(Session session) {
        String now = Definition.read(session, checked.name()).essence();
        if (now.equals(harmless)) {
            return;
        }
        for (Column column : ColumnCatalog.read(session, checked.name())) {
            Column before = checked.column(column.name());
            if (before != null && !isHarmless(before, column)) {
                throw new RefusedException("Column \"" + column.name() + "\" of table " + checked.name()
                        + " was altered while events were on their way, and could change their values, so they are not"
                        + " in. Start the stream again; any that came through a pipe must be sent again.");
            }
        }
        harmless = now;
    }

    private boolean isHarmless(Column before, Column now) {
        // The server puts the current time in the place of such a NULL.
        boolean fillsNull =
                before.nullable() && !now.nullable() && now.type().name().equals("timestamp");
        // Rows are sorted by which keys were equal.
        boolean mergesKeys = key.contains(before.name())
                && !Objects.equals(before.type().collation(), now.type().collation());
        // Text may be on its way as bytes, which only UTF-8 is sure to take as they are meant.
        boolean recodes = before.type().isText()
                && now.type().isText()
                && !Objects.equals(before.type().characterSet(), now.type().characterSet())
                && !"utf8mb4".equals(now.type().characterSet());
        return !fillsNull && !mergesKeys && !recodes && keepsOrRefuses(before.type(), now.type());
    }

    /** Whether each value of the old type is stored as it is in the new one, or else draws a warning. */
    private static boolean keepsOrRefuses(ColumnType before, ColumnType now) {
        boolean sameKind = before.name().equals(now.name());
        boolean wasInteger = INTEGERS.contains(before.name());
        if (before.sql().equals(now.sql())) {
            return true;
        }
        if (INTEGERS.contains(now.name())) {
            return wasInteger;
        }
        return switch (now.name()) {
            case "decimal" -> sameKind || wasInteger;
            case "char", "bit" -> sameKind;
            case "binary" -> false;
            case "time", "timestamp" -> sameKind && now.size() >= before.size();
            case "datetime" -> (sameKind || before.name().equals("date")) && now.size() >= before.size();
            case "enum", "set" -> sameKind && now.labels().containsAll(before.labels());
            default -> now.isText() ? before.isText() || wasInteger : now.isBinary() && before.isBinary();
        };
    }
}
