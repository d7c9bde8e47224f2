package io.lading.internal.server;

/**
 * The server's counts of deleted rows, and of statements that can remove rows from any table, less one session's own.
 * While they are unchanged, no table has lost a row to anyone else.
 */
public record RemovalCounters(long byOthers) {
    private static final String NAMES =
            "'Handler_delete', 'Com_delete', 'Com_delete_multi', 'Com_truncate', 'Com_alter_table', 'Com_drop_table',"
                    + " 'Com_create_table', 'Com_rename_table'";

    public static RemovalCounters read(Session session) {
        return new RemovalCounters(session.statusSum("GLOBAL", NAMES) - session.statusSum("SESSION", NAMES));
    }
}
