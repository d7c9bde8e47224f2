package io.lading.internal.load;

import io.lading.internal.job.ReplanReason;
import io.lading.internal.ledger.CommittedRanges;
import io.lading.internal.ledger.LoadRecord;
import io.lading.internal.load.context.FinalTransaction;
import io.lading.internal.load.context.LoadContext;
import io.lading.internal.load.context.TargetConnection;
import io.lading.internal.load.plan.TableState;
import io.lading.internal.load.resume.StartingPoint;
import io.lading.internal.server.ServerUptime;
import org.jspecify.annotations.Nullable;

/** Remembers which load this run has worked on, and asks the server whether it has really kept that load. */
final class OwnCommitCheck {
    /**
     * What a new connection shows of an earlier attempt's work.
     *
     * @param finished the table's state if the load is committed; else null
     * @param isLost whether the server has lost the load's record, as after a failover
     */
    record Finding(@Nullable TableState finished, boolean isLost) {}

    private final LoadContext context;
    private @Nullable String loadId;

    /** Stands in for the ledger where the account cannot keep one. */
    private @Nullable ServerUptime uptimeAtStart;

    OwnCommitCheck(LoadContext context) {
        this.context = context;
    }

    /** Null until an attempt has begun to write. */
    @Nullable
    String loadId() {
        return loadId;
    }

    void begin(String id, TargetConnection target) {
        uptimeAtStart = target.ledger().isAvailable() ? null : ServerUptime.read(target.session());
        loadId = id;
    }

    /** Takes over a killed run's load, if this run has completed it. */
    void adopt(StartingPoint start) {
        if (start instanceof StartingPoint.JustFinished done) {
            loadId = done.load().id();
        }
    }

    /** The answer to the last COMMIT or RENAME may have been lost although the server carried it out. */
    Finding ask(TargetConnection target, TableState believed) {
        if (loadId == null) {
            return new Finding(null, false);
        }
        if (!target.ledger().isAvailable()) {
            if (believed.isFinished() && (uptimeAtStart == null || !uptimeAtStart.continuesOn(target.session()))) {
                throw FinalTransaction.unknownOutcome(
                        "The connection was lost just after the COMMIT",
                        context.table(),
                        context.job().writing().mode().inserts(),
                        null);
            }
            return new Finding(believed.isFinished() ? believed : null, false);
        }
        LoadRecord load = target.ledger().find(loadId);
        if (load == null || !isDone(load)) {
            return new Finding(null, load == null);
        }
        CommittedRanges committed = target.ledger().committedRanges(loadId);
        return new Finding(
                TableState.finished(
                        committed.counts(),
                        load.progress().removed(),
                        committed.cascaded() + load.progress().cascaded()),
                false);
    }

    /** The last word is the server's: one that has crashed or failed over meanwhile may have lost the last commits. */
    void requireRecorded(TargetConnection target, TableState believed) {
        if (loadId != null
                && believed.isFinished()
                && target.ledger().isAvailable()
                && !isDone(target.ledger().find(loadId))) {
            throw ReplanReason.TABLE_CHANGED.exception();
        }
    }

    private static boolean isDone(@Nullable LoadRecord load) {
        return load != null && load.state() == LoadRecord.State.DONE;
    }
}
