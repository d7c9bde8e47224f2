package io.lading.internal.cluster;

import io.lading.internal.ledger.ClusterPartLog;
import io.lading.internal.mapping.MergeRule;
import io.lading.internal.server.Session;
import io.lading.internal.server.Table;
import io.lading.internal.server.login.SerializableLogin;
import io.lading.internal.write.sql.WriteTarget;
import java.io.Serializable;

/** All that another JVM needs to write parts of a work table. It holds the password, and prints nothing of itself. */
public final class WriteTask implements Serializable {
    private static final long serialVersionUID = 1L;

    final SerializableLogin login;
    final boolean sorts;
    final int chunkBytes;
    private final SerializableEncoding recipe;
    private final String workTable;
    private final Table table;
    private final MergeRule rule;
    private final String sliceCondition;
    private final boolean keyIsIndexed;
    private final boolean canStage;
    private final String ledgerName;
    private final String loadId;

    WriteTask(
            SerializableLogin login,
            SerializableEncoding recipe,
            WriteTarget destination,
            ClusterPartLog parts,
            boolean sorts,
            int chunkBytes) {
        this.login = login;
        this.recipe = recipe;
        this.sorts = sorts;
        this.chunkBytes = chunkBytes;
        workTable = destination.name();
        table = destination.table();
        rule = destination.rule();
        sliceCondition = destination.scopeCondition();
        keyIsIndexed = destination.keyIsIndexed();
        canStage = destination.canStage();
        ledgerName = parts.table();
        loadId = parts.loadId();
    }

    WriteTarget destination() {
        return WriteTarget.builder(table, rule, recipe.fullShape())
                .name(workTable)
                .scopeCondition(sliceCondition)
                .keyIsIndexed(keyIsIndexed)
                .startsEmpty(true)
                .canStage(canStage)
                .build();
    }

    ClusterPartLog parts(Session session) {
        return new ClusterPartLog(session, ledgerName, loadId);
    }
}
