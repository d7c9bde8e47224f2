package io.lading.internal.spread;

import io.lading.internal.apply.Destination;
import io.lading.internal.ledger.Parts;
import io.lading.internal.plan.Rule;
import io.lading.internal.server.Session;
import io.lading.internal.server.Table;
import io.lading.internal.server.login.Passport;
import java.io.Serializable;

/** All that another JVM needs to write parts of a work table. It holds the password, and prints nothing of itself. */
public final class Consignment implements Serializable {
    private static final long serialVersionUID = 1L;

    final Passport login;
    final boolean sorts;
    final int chunkBytes;
    private final Recipe recipe;
    private final String workTable;
    private final Table table;
    private final Rule rule;
    private final String sliceCondition;
    private final boolean keyIsIndexed;
    private final boolean canStage;
    private final String ledgerName;
    private final String loadId;

    Consignment(Passport login, Recipe recipe, Destination destination, Parts parts, boolean sorts, int chunkBytes) {
        this.login = login;
        this.recipe = recipe;
        this.sorts = sorts;
        this.chunkBytes = chunkBytes;
        workTable = destination.name();
        table = destination.table();
        rule = destination.rule();
        sliceCondition = destination.sliceCondition();
        keyIsIndexed = destination.keyIsIndexed();
        canStage = destination.canStage();
        ledgerName = parts.table();
        loadId = parts.loadId();
    }

    Destination destination() {
        return new Destination(
                workTable, table, rule, recipe.fullShape(), sliceCondition, keyIsIndexed, true, canStage, null);
    }

    Parts parts(Session session) {
        return new Parts(session, ledgerName, loadId);
    }
}
