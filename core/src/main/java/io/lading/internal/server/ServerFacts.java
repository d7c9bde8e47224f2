package io.lading.internal.server;

import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What a server is, and how it is set.
 *
 * @param logsStatements whether its binary log holds statements only
 * @param foldsTableNames whether table names ignore case
 * @param lockWaitSeconds how long its statements wait for a row lock
 * @param prepares whether it allows prepared statements
 * @param generatesKeys whether a new table with no primary key gets a hidden one, of ids that the server assigns
 * @param node tells this server from the others that its address may lead to
 * @param multiPrimary whether it is one of several servers that take writes to the same tables
 */
public record ServerFacts(
        ServerFlavor flavor,
        String database,
        boolean localInfile,
        long maxPacketBytes,
        String sqlMode,
        boolean logsStatements,
        boolean foldsTableNames,
        int lockWaitSeconds,
        boolean prepares,
        boolean generatesKeys,
        String node,
        long connectionId,
        boolean multiPrimary) {
    static final String NODE = "CONCAT_WS(':', @@hostname, @@port, @@server_id)";

    static final String QUERY = "SELECT VERSION(), DATABASE(), @@local_infile, @@max_allowed_packet, @@global.sql_mode,"
            + " @@log_bin AND @@binlog_format = 'STATEMENT', @@lower_case_table_names, @@innodb_lock_wait_timeout"
            + ", @@max_prepared_stmt_count > 0, " + NODE + ", CONNECTION_ID()"
            + " /*!80030 , @@sql_generate_invisible_primary_key */ LIMIT 1";

    /** @param driverStreams whether the connection itself allows {@code LOAD DATA LOCAL} */
    static ServerFacts parse(List<@Nullable String> row, boolean driverStreams, boolean multiPrimary) {
        List<String> values = row.stream().map(String::valueOf).toList();
        return new ServerFacts(
                ServerVersion.parse(values.get(0)).requireSupported().flavor(),
                values.get(1),
                driverStreams && values.get(2).equals("1"),
                Long.parseLong(values.get(3)),
                values.get(4),
                values.get(5).equals("1"),
                !values.get(6).equals("0"),
                Integer.parseInt(values.get(7)),
                values.get(8).equals("1"),
                values.size() > 11 && values.get(11).equals("1"),
                values.get(9),
                Long.parseLong(values.get(10)),
                multiPrimary);
    }

    /**
     * Strict, and free of the modes that change what SQL means. The codecs refuse zero dates where the server's own
     * mode does. In the session that mode would also refuse a table's zero default, in any DDL on it.
     */
    String exactSqlMode() {
        return "STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO,NO_ENGINE_SUBSTITUTION,ERROR_FOR_DIVISION_BY_ZERO";
    }

    /** The one spelling for all names that mean this table. */
    public String tableIdentity(String table) {
        return foldsTableNames ? table.toLowerCase(Locale.ROOT) : table;
    }
}
