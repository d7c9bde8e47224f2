package io.lading.internal.load;

import io.lading.Counts;
import io.lading.LadingException;
import io.lading.ProgressListener;
import io.lading.Step;
import io.lading.internal.cluster.CheckedClusterRows;
import io.lading.internal.job.ReplanException;
import io.lading.internal.job.ReplanReason;
import io.lading.internal.job.Tuning;
import io.lading.internal.ledger.ClusterPartLog;
import io.lading.internal.ledger.CommittedRange;
import io.lading.internal.ledger.FileRange;
import io.lading.internal.load.plan.Plan;
import io.lading.internal.load.prepare.Checked;
import io.lading.internal.load.prepare.Run;
import io.lading.internal.load.prepare.Site;
import io.lading.internal.mapping.MergeRule;
import io.lading.internal.rejects.RejectLog;
import io.lading.internal.rejects.RejectedRow;
import io.lading.internal.row.StepProgress;
import io.lading.internal.server.login.Login;
import io.lading.internal.write.sql.WriteTarget;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Has a cluster write a load's rows to its work table, where their order across parts cannot matter. */
record Dispatch(Run run, Site site, Plan plan, Checked checked, CheckedClusterRows manifest, Login login) {
    private static final int REJECTS_AT_ONCE = 1000;

    /** Null if this process must write the rows. */
    static @Nullable Dispatch of(Run run, Site site, Plan plan, Checked checked) {
        CheckedClusterRows manifest = checked.manifest();
        Tuning tuning = run.job().tuning();
        MergeRule rule = checked.cargo().rule();
        // Rows with one key meet in one part if they are sorted by it; elsewhere any clash is a refusal, and shows.
        boolean partsAreApart = !plan.sortKey().isEmpty()
                || (rule.key().isEmpty()
                        && (rule.onMatch() == MergeRule.Effect.REFUSE
                                || checked.cargo().table().uniqueIndexes().isEmpty()));
        boolean suits = plan.strategy() == Plan.Strategy.WORK_TABLE
                && plan.connections() > 1
                && partsAreApart
                && checked.hasOneShape()
                && tuning.serverFile() == null
                && tuning.maxRate() == 0
                && tuning.replicas().isEmpty()
                && !run.setbacks().contains(ReplanReason.STRATEGY_FAILED)
                && !run.setbacks().contains(ReplanReason.ORDER_MATTERS);
        return manifest != null && suits && run.job().target() instanceof Login login
                ? new Dispatch(run, site, plan, checked, manifest, login)
                : null;
    }

    Counts write(WriteTarget destination, Berth berth, RejectLog rejects) {
        try {
            return write(destination, berth.load().id(), rejects);
        } catch (LadingException | ReplanException e) {
            // No later run could carry on from these parts.
            berth.abort();
            rejects.discard();
            throw e;
        }
    }

    private Counts write(WriteTarget destination, String loadId, RejectLog rejects) {
        run.listener().step(Step.LOADING, 0);
        Counts written = manifest.write(
                login.passport(),
                destination,
                new ClusterPartLog(site.session(), run.table(), loadId),
                plan,
                why -> run.notes().add("The cluster did not write the rows, so one process did. " + why));
        if (written == null) {
            throw ReplanReason.STRATEGY_FAILED.exception();
        }
        keepRejects(rejects);
        Counts counts = written.plus(Counts.ofRejected(checked.badRows()));
        CommittedRange none = CommittedRange.atStartOf(
                new FileRange(0, checked.cargo().input().sources().size()));
        site.ledger().advance(loadId, none, none.plus(none.through(), none.digest(), counts, 0));
        return counts;
    }

    private void keepRejects(RejectLog log) {
        List<RejectedRow> rejects = new ArrayList<>();
        new StepProgress(ProgressListener.NONE)
                .drain(manifest.fetchRejects(checked.cargo().encoding()), row -> {
                    rejects.add(RejectedRow.of(row, checked.cargo().input()::fileName));
                    if (rejects.size() == REJECTS_AT_ONCE) {
                        log.add(rejects);
                        rejects.clear();
                    }
                });
        log.add(rejects);
    }
}
