package io.lading.internal.write.table;

import static io.lading.internal.server.Sql.literal;
import static io.lading.internal.server.Sql.quote;

import io.lading.internal.server.ServerFlavor;
import io.lading.internal.server.Session;
import io.lading.internal.server.Sql;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives a work table the column statistics that someone gathered for the table that it replaces. */
public final class Histograms {
    private Histograms() {}

    /** They follow the work table through its RENAME. The account has SELECT on *.*, or it could not swap. */
    public static void rebuild(Session session, String table, String workTable) {
        String analyze = "ANALYZE TABLE " + quote(workTable);
        if (session.flavor() == ServerFlavor.MARIADB) {
            List<String> columns = session
                    .rows("SELECT column_name FROM mysql.column_stats WHERE db_name = DATABASE() AND table_name = "
                            + literal(session.facts().tableIdentity(table)))
                    .stream()
                    .map(row -> String.valueOf(row.get(0)))
                    .toList();
            if (!columns.isEmpty()) {
                session.rows(analyze + " PERSISTENT FOR COLUMNS (" + Sql.quoteAll(columns) + ") INDEXES ALL");
            }
            return;
        }
        for (List<@Nullable String> histogram : session.rows("SELECT COLUMN_NAME,"
                + " JSON_EXTRACT(HISTOGRAM, '$.\"number-of-buckets-specified\"'),"
                + " JSON_EXTRACT(HISTOGRAM, '$.\"auto-update\"') FROM information_schema.COLUMN_STATISTICS"
                + " WHERE SCHEMA_NAME = DATABASE() AND TABLE_NAME = " + literal(table))) {
            session.rows(analyze + " UPDATE HISTOGRAM ON " + quote(String.valueOf(histogram.get(0))) + " WITH "
                    + Integer.parseInt(String.valueOf(histogram.get(1))) + " BUCKETS"
                    + ("true".equals(histogram.get(2)) ? " AUTO UPDATE" : ""));
        }
    }
}
