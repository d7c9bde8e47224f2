package io.lading.internal.server;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The kinds of cluster in which several servers take writes. Named locks and table locks hold on one of them only. */
enum ClusterKind {
    GALERA("wsrep_sync_wait", "15"),
    GROUP_REPLICATION("group_replication_consistency", "'BEFORE'");

    /** A server that lacks these variables gives no row, where SELECT would fail. */
    static final String QUERY =
            "SHOW VARIABLES WHERE Variable_name IN ('wsrep_on', 'group_replication_single_primary_mode')";

    /** With this setting, a statement sees all that the other servers committed before it. */
    final String consistencyVariable;

    final String consistentReads;

    ClusterKind(String consistencyVariable, String consistentReads) {
        this.consistencyVariable = consistencyVariable;
        this.consistentReads = consistentReads;
    }

    /** Null for a server that takes its writes alone. */
    static @Nullable ClusterKind read(Queries server) {
        for (List<@Nullable String> row : server.rows(QUERY)) {
            ClusterKind kind = of(String.valueOf(row.get(0)), String.valueOf(row.get(1)));
            if (kind != null) {
                return kind;
            }
        }
        return null;
    }

    static @Nullable ClusterKind of(String variable, String value) {
        return switch (variable + "=" + value) {
            case "wsrep_on=ON" -> GALERA;
            case "group_replication_single_primary_mode=OFF" -> GROUP_REPLICATION;
            default -> null;
        };
    }
}
