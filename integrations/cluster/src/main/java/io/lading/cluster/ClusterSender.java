package io.lading.cluster;

import io.lading.Counts;
import io.lading.LadingException;
import io.lading.Message;
import io.lading.ProgressListener;
import io.lading.Step;
import io.lading.internal.job.Job;
import io.lading.internal.job.ReplanException;
import io.lading.internal.job.ReplanReason;
import io.lading.internal.ledger.CommittedRange;
import io.lading.internal.ledger.FileRange;
import io.lading.internal.ledger.LoadRecord;
import io.lading.internal.load.context.LoadContext;
import io.lading.internal.load.plan.Plan;
import io.lading.internal.load.plan.WriteRequest;
import io.lading.internal.load.prepare.PreparedInput;
import io.lading.internal.load.resume.LeftoverCleanup;
import io.lading.internal.load.strategy.RowSender;
import io.lading.internal.mapping.ReorderProof;
import io.lading.internal.rejects.RejectedRow;
import io.lading.internal.row.StepProgress;
import io.lading.internal.server.login.Login;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Has the cluster's own tasks write a load's rows to its work table, in parts that commit in any order. */
final class ClusterSender implements RowSender {
    private static final int REJECTS_AT_ONCE = 1000;

    private final WriteRequest request;
    private final CheckedClusterRows rows;
    private final Consumer<Message> failureNotes;
    private Counts counts = Counts.ZERO;

    /** @param failureNotes hears why the cluster could not write, if it could not */
    ClusterSender(WriteRequest request, Consumer<Message> failureNotes) {
        this.request = request;
        this.failureNotes = failureNotes;
        rows = ((ClusterRows) request.rows()).onCluster();
    }

    /** Whether tasks can write this load. They log in by themselves, and cannot resume, throttle or share a file. */
    static boolean suits(WriteRequest request) {
        Job job = request.context().job();
        Plan plan = request.plan();
        PreparedInput input = request.input();
        ReorderProof proof =
                input.reorderProof().deferring(plan.indexes().deferred().in(input.table(), input.rule()));
        return plan.chunks().connections() > 1
                && proof.allowsIndependentParts(plan.order().sortKey())
                && request.rows().hasOneLayout()
                && request.resume().unfinished() == null
                && job.target() instanceof Login
                && job.tuning().serverFile() == null
                && job.tuning().maxRate() == 0
                && job.tuning().replicas().isEmpty();
    }

    @Override
    public Counts send(String tableName, LoadRecord load) {
        try {
            counts = writeParts(tableName, load.id());
            return counts;
        } catch (LadingException | ReplanException e) {
            // No later run could resume from these parts.
            new LeftoverCleanup(request.target()).dropWorkTableOf(load.id());
            request.rejects().discard();
            throw e;
        }
    }

    private Counts writeParts(String tableName, String loadId) {
        LoadContext context = request.context();
        context.listener().step(Step.LOADING, 0);
        Counts written = rows.write(
                (Login) context.job().target(),
                request.writeTarget(tableName).build(),
                new ClusterPartLog(request.target().session(), context.table(), loadId),
                request.plan().chunks(),
                why -> failureNotes.accept(
                        Message.of("The cluster did not write the rows, so one process did. ", why)));
        if (written == null) {
            throw ReplanReason.STRATEGY_FAILED.exception();
        }
        keepRejects();
        Counts all = written.plus(Counts.ofRejected(rows.badRows()));
        CommittedRange none = CommittedRange.atStartOf(
                new FileRange(0, request.input().mapped().readers().size()));
        request.target().ledger().advance(loadId, none, none.plus(none.through(), none.digest(), all, 0, 0));
        return all;
    }

    private void keepRejects() {
        List<RejectedRow> rejects = new ArrayList<>();
        new StepProgress(ProgressListener.NONE)
                .drain(rows.fetchRejects(request.input().encoding()), row -> {
                    rejects.add(RejectedRow.of(row, request.input().mapped()::partName));
                    if (rejects.size() == REJECTS_AT_ONCE) {
                        request.rejects().add(rejects);
                        rejects.clear();
                    }
                });
        request.rejects().add(rejects);
    }

    @Override
    public Counts counts() {
        return counts;
    }

    @Override
    public List<Message> notes() {
        return List.of(Message.of("The cluster wrote the work table."));
    }
}
