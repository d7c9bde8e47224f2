package io.lading.internal.stream.event;

import io.lading.stream.EventFormat;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tables that a capture tool or a cloud service keeps at the source for itself. Their rows come among the user's. */
final class ToolTables {
    private static final Set<String> MAXWELL_TABLES =
            Set.of("bootstrap", "heartbeats", "positions", "schemas", "databases", "tables", "columns");
    private static final List<String> BOOTSTRAP_FIELDS = List.of("database_name", "table_name", "is_complete");

    private static final List<String> SIGNAL_FIELDS = List.of("id", "type", "data");
    private static final Set<String> SIGNALS = Set.of(
            "snapshot-window-open",
            "snapshot-window-close",
            "execute-snapshot",
            "stop-snapshot",
            "pause-snapshot",
            "resume-snapshot");

    private ToolTables() {}

    /** What a change's rows are, in the plural; null if they are the user's. */
    static @Nullable String subject(EventFormat format, RawChange change) throws BadMessageException {
        SourceTable source = change.source();
        String table = source.table();
        if (table == null) {
            return null;
        }
        if (source.isLadingTable()) {
            return "Changes to Lading's own tables at the source";
        }
        MessageValue row = change.rows().isEmpty()
                ? MessageValue.NULL
                : change.rows().get(0).values().content();
        if (format == EventFormat.MAXWELL && isMaxwells(source.database(), table, row)) {
            return "Changes to Maxwell's own tables";
        }
        if (isHeartbeat(source.database(), table)) {
            return "Heartbeats in " + source.fullName();
        }
        return format.isDebezium() && isSignal(row) ? "Debezium's signals in " + source.fullName() : null;
    }

    /** Maxwell's database can have any name. */
    private static boolean isMaxwells(@Nullable String database, String table, MessageValue row)
            throws BadMessageException {
        return ("maxwell".equals(database) && MAXWELL_TABLES.contains(table))
                || (table.equals("bootstrap") && row.names().containsAll(BOOTSTRAP_FIELDS));
    }

    /** Those of Alibaba's and Amazon's RDS, and of Canal's own health check. */
    private static boolean isHeartbeat(@Nullable String database, String table) {
        return "mysql".equals(database)
                ? table.equals("ha_health_check") || table.startsWith("rds_heartbeat")
                : "retl".equals(database) && table.equals("xdual");
    }

    /** The user names the signal table, so only its rows tell it. */
    private static boolean isSignal(MessageValue row) throws BadMessageException {
        List<String> names = row.names();
        return names.size() >= SIGNAL_FIELDS.size()
                && names.get(1).equals("type")
                && names.subList(0, SIGNAL_FIELDS.size()).equals(SIGNAL_FIELDS)
                && SIGNALS.contains(row.get("type").text())
                && names.stream().skip(SIGNAL_FIELDS.size()).allMatch(DebeziumParser::isMetadata);
    }
}
