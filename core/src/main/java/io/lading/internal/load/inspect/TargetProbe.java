package io.lading.internal.load.inspect;

import io.lading.internal.load.context.TargetConnection;
import io.lading.internal.load.prepare.InputPreparer;

/** What a job would find on its server. Asking writes nothing. */
public record TargetProbe(boolean tableExists, boolean keepsLedger) {
    public static TargetProbe of(InputPreparer preparer) {
        TargetConnection target = preparer.target();
        return new TargetProbe(
                target.catalog().exists(target.table()), target.ledger().isAvailable());
    }
}
