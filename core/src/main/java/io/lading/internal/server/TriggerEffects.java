package io.lading.internal.server;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the columns in which a table may hold other values than were written, because a trigger sets them. */
public final class TriggerEffects {
    private static final Pattern CALL = Pattern.compile("(?i)\\bCALL\\b");

    /** A statement that can write, or a query or function that could call one. */
    private static final Pattern MAY_WRITE = Pattern.compile("(?i)\\b(INSERT|UPDATE|DELETE|REPLACE|CALL|SELECT)\\b"
            + "|(?<![\\w$.`])(?!(IF|IFNULL|COALESCE|NOW|CONCAT|LOWER|UPPER|TRIM|AND|OR|NOT|IN)\\s*\\()[\\w$.`]+\\s*\\("
            + "|[^\\p{ASCII}]|[\"#]|/\\*|--");

    private TriggerEffects() {}

    /** Whether the table's triggers plainly change nothing but the row that fires them. */
    public static boolean writeNoTable(Session session, Table table) {
        if (table.triggers() != Table.Presence.YES) {
            return !table.triggers().possible();
        }
        return session
                .rows("SELECT ACTION_STATEMENT FROM information_schema.TRIGGERS"
                        + " WHERE EVENT_OBJECT_SCHEMA = DATABASE() AND EVENT_OBJECT_TABLE = "
                        + Sql.literal(table.name()))
                .stream()
                .allMatch(row -> {
                    String body = row.get(0);
                    return body != null
                            && !body.isEmpty()
                            && !MAY_WRITE.matcher(body).find();
                });
    }

    /** Whether a trigger that the account can read sets one of the columns. */
    public static boolean changesAny(Session session, Table table, List<String> columns) {
        Set<String> changed = changedColumns(session, table);
        return changed != null && columns.stream().anyMatch(changed::contains);
    }

    /** Null if the account cannot tell. */
    public static @Nullable Set<String> changedColumns(Session session, Table table) {
        if (table.triggers() != Table.Presence.YES) {
            return table.triggers().possible() ? null : Set.of();
        }
        Set<String> changed = new HashSet<>();
        for (List<@Nullable String> row : session.rows("SELECT ACTION_STATEMENT FROM information_schema.TRIGGERS"
                + " WHERE ACTION_TIMING = 'BEFORE' AND EVENT_MANIPULATION <> 'DELETE'"
                + " AND EVENT_OBJECT_SCHEMA = DATABASE() AND EVENT_OBJECT_TABLE = " + Sql.literal(table.name()))) {
            String body = row.get(0);
            if (body == null || body.isEmpty()) {
                return null;
            }
            // A procedure can set a column that it is given as a parameter.
            String assignment = CALL.matcher(body).find() ? "" : "[`\"]?\\s*:?=";
            for (Column column : table.columns()) {
                String name = Pattern.quote(column.name().replace("`", "``"));
                if (Pattern.compile("(?iu)\\bNEW[`\"]?\\s*\\.\\s*[`\"]?" + name + assignment)
                        .matcher(body)
                        .find()) {
                    changed.add(column.name());
                }
            }
        }
        return changed;
    }
}
