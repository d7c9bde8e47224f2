package io.lading.internal.server;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the columns in which a table may hold other values than were written, because a trigger sets them. */
public final class TriggerEffects {
    private static final Pattern CALL = Pattern.compile("(?i)\\bCALL\\b");

    private TriggerEffects() {}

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
