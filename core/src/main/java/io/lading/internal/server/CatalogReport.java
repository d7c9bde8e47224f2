package io.lading.internal.server;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A part of the catalogue, as people read it. */
public record CatalogReport(String title, List<String> names, List<List<@Nullable String>> rows) {
    /** InnoDB's estimate trails a load by some seconds, so a table that it takes for small is counted. */
    private static final long SMALL_ROWS = 10_000;

    /** A table that only seemed small is not read to its end. */
    private static final long MOST_COUNTED_ROWS = 1_000_000;

    private static final String TABLES = """
            SELECT table_name, IF(table_type LIKE '%VIEW', 'view', 'table'), engine, table_rows
            FROM information_schema.tables
            WHERE table_schema = DATABASE() AND LEFT(table_name, 7) <> '_lading'
            ORDER BY table_name""";

    /** MariaDB gives a default as SQL, with the word NULL for none. */
    private static final String COLUMNS = """
            SELECT column_name, column_type, LOWER(is_nullable), %s, collation_name, extra
            FROM information_schema.columns
            WHERE table_schema = DATABASE() AND table_name = %s
            ORDER BY ordinal_position""";

    private static final String INDEXES = """
            SELECT index_name, IF(MIN(non_unique) = 0, 'yes', 'no'),
                GROUP_CONCAT(COALESCE(column_name, '(expression)'), COALESCE(CONCAT('(', sub_part, ')'), '')
                    ORDER BY seq_in_index SEPARATOR ', ')
            FROM information_schema.statistics
            WHERE table_schema = DATABASE() AND table_name = %s
            GROUP BY index_name
            ORDER BY index_name <> 'PRIMARY', index_name""";

    /** The tables and views, apart from Lading's own. */
    public static CatalogReport tables(Session session) {
        session.execute("SET SESSION lock_wait_timeout = 1");
        List<List<@Nullable String>> tables = new ArrayList<>();
        for (List<@Nullable String> row : session.rows(TABLES)) {
            List<@Nullable String> table = new ArrayList<>(row);
            String estimate = row.get(3);
            if ("InnoDB".equals(row.get(2)) && estimate != null && Long.parseLong(estimate) < SMALL_ROWS) {
                table.set(3, count(session, String.valueOf(row.get(0)), estimate));
            }
            tables.add(table);
        }
        return new CatalogReport("tables", List.of("name", "kind", "engine", "estimated_rows"), tables);
    }

    private static String count(Session session, String table, String estimate) {
        try {
            return String.valueOf(session.number("SELECT COUNT(*) FROM (SELECT 1 FROM " + Sql.quote(table) + " LIMIT "
                    + MOST_COUNTED_ROWS + ") AS counted"));
        } catch (ServerException e) {
            if (e.isConnectionLost()) {
                throw e;
            }
            // The table is locked or gone, or the account may not read it.
            return estimate;
        }
    }

    /** It has no rows if the account sees no such table. */
    public static CatalogReport columns(Session session, String table) {
        String given = session.flavor() == ServerFlavor.MARIADB ? "NULLIF(column_default, 'NULL')" : "column_default";
        return new CatalogReport(
                "columns",
                List.of("name", "type", "nullable", "default", "collation", "extra"),
                session.rows(COLUMNS.formatted(given, Sql.literal(table))));
    }

    public static CatalogReport indexes(Session session, String table) {
        session.execute("SET SESSION group_concat_max_len = 65536");
        return new CatalogReport(
                "indexes", List.of("name", "unique", "columns"), session.rows(INDEXES.formatted(Sql.literal(table))));
    }
}
