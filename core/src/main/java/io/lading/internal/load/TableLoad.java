package io.lading.internal.load;

import io.lading.Counts;
import io.lading.LadingException;
import io.lading.Message;
import io.lading.Option;
import io.lading.RefusedException;
import io.lading.Reject;
import io.lading.internal.job.CompleteMessageException;
import io.lading.internal.job.Job;
import io.lading.internal.job.ReplanReason;
import io.lading.internal.job.WriteSettings;
import io.lading.internal.ledger.LoadRecord;
import io.lading.internal.load.context.LoadContext;
import io.lading.internal.load.context.ReplanHistory;
import io.lading.internal.load.context.TargetConnection;
import io.lading.internal.load.inspect.Verifier;
import io.lading.internal.load.plan.Plan;
import io.lading.internal.load.plan.PlanInputs;
import io.lading.internal.load.plan.PlanProbe;
import io.lading.internal.load.plan.Planner;
import io.lading.internal.load.plan.TableState;
import io.lading.internal.load.plan.TableWrite;
import io.lading.internal.load.plan.WriteRequest;
import io.lading.internal.load.prepare.EvolveStep;
import io.lading.internal.load.prepare.InputPasses;
import io.lading.internal.load.prepare.InputPreparer;
import io.lading.internal.load.prepare.InputRows;
import io.lading.internal.load.prepare.PreparedInput;
import io.lading.internal.load.prepare.RowCheck;
import io.lading.internal.load.prepare.RowOrder;
import io.lading.internal.load.removal.AbsentRows;
import io.lading.internal.load.report.BillBuilder;
import io.lading.internal.load.report.LoadNotes;
import io.lading.internal.load.report.Profiles;
import io.lading.internal.load.resume.LeftoverCleanup;
import io.lading.internal.load.resume.ProgressFinder;
import io.lading.internal.load.resume.ResumePoint;
import io.lading.internal.load.resume.StartingPoint;
import io.lading.internal.load.strategy.BuiltInStrategies;
import io.lading.internal.rejects.RejectLog;
import io.lading.internal.rejects.RejectsFolder;
import io.lading.internal.rejects.TooManyRejects;
import io.lading.internal.server.ServerException;
import java.util.List;
import java.util.stream.Stream;

/** Loads one source into one table. {@link #attempt} lists the steps, and {@link #write} those of the last one. */
final class TableLoad implements AutoCloseable {
    private final LoadContext context;
    private final WriteSettings writing;
    private final LoadExtension extension;
    private final InputPasses passes;
    private final BillBuilder bill;
    private final OwnCommitCheck ownCommit;
    private boolean needsEvolving;

    TableLoad(LoadContext context, LoadExtension extension, BillBuilder bill) {
        this.context = context;
        this.extension = extension;
        this.bill = bill;
        writing = context.job().writing();
        passes = extension.passes(context);
        ownCommit = new OwnCommitCheck(context);
        needsEvolving = EvolveStep.isWanted(context.job());
    }

    /** Returns once the rows are in the table, and throws a {@link LadingException} otherwise. */
    void run() {
        AbsentRows.requireWholeInput(context);
        if (writing.rejectsFolder() != null) {
            new RejectsFolder(writing.rejectsFolder()).requireSuitable(context.files());
        }

        try {
            new RetryLoop(context, bill::state, this::beforeReplan).untilDone(this::attemptOrUndo);
        } catch (TooManyRejects e) {
            throw bill.refusalFor(e);
        } finally {
            bill.addNotes(extension.notes());
        }
    }

    /**
     * One try at the load, on a new connection that holds the table's lock. A retry after a lost connection and a rerun
     * after a crash are the same thing: each asks the ledger where the load stands.
     */
    private void attempt(TargetConnection target, ReplanHistory history) {
        // 1. Recover: complete a table swap that was cut off, and stop if the load turns out to be done.
        LoadRecord justSwapped = new LeftoverCleanup(target).finishInterruptedWork();
        if (wasCommittedByEarlierAttempt(target)) {
            return;
        }
        ProgressFinder progress = new ProgressFinder(context, target, extension.skipRule(), justSwapped);
        StartingPoint done = progress.findByLoadId();
        if (done != null) {
            bill.startFrom(done);
            return;
        }

        // 2. Prepare: map fields to columns, find their types, and design or widen the table.
        PreparedInput input = prepare(new InputPreparer(context, target, passes, history));

        // 3. Find progress: skip the files and rows that earlier runs have loaded.
        StartingPoint start = progress.find(input, ownCommit.loadId() != null);
        bill.startFrom(start);
        if (!(start instanceof ResumePoint resume)) {
            ownCommit.adopt(start);
            return;
        }
        progress.requireSameMeaning(resume, history);

        // 4. Plan: choose the strategy, the order of the rows and the chunks.
        Plan plan = plan(new PlanProbe(context, target, passes).inputs(resume.input(), history, resume.unfinished()));
        bill.setPlan(plan, resume.input());
        progress.requireSameOrder(resume, plan.strategy().usesWorkTable(), plan.order());

        // 5. Check and sort: encode every value exactly, and put the rows in key order.
        InputRows rows = checkAndSort(resume.input(), plan, target);

        // 6. Write and publish, as the strategy sees fit.
        write(target, plan, rows, progress.confirm(resume, rows));
    }

    private boolean wasCommittedByEarlierAttempt(TargetConnection target) {
        OwnCommitCheck.Finding finding = ownCommit.ask(target, bill.state());
        if (finding.finished() == null) {
            bill.startAttempt(finding.isLost());
            return false;
        }
        bill.setState(finding.finished());
        return true;
    }

    private PreparedInput prepare(InputPreparer preparer) {
        if (needsEvolving) {
            bill.addNotes(new EvolveStep(preparer).apply());
            needsEvolving = false;
        }
        return preparer.forLoading();
    }

    private Plan plan(PlanInputs inputs) {
        return Planner.plan(
                inputs,
                Stream.concat(extension.strategies().stream(), BuiltInStrategies.ALL.stream())
                        .toList());
    }

    private InputRows checkAndSort(PreparedInput input, Plan plan, TargetConnection target) {
        RowOrder order = plan.order();
        if (!plan.checksFirst() && !order.isSorted()) {
            return passes.withoutChecking(input, target.session());
        }
        InputRows rows = passes.checkAndSort(input, order.sortKey(), target.session());
        // Only the server decides which keys are equal, so a sort by text that it may fold proves nothing.
        boolean sortIsSafe = rows.passCounts().keysExact() || order.assumesNoDuplicates();
        if (order.isSorted() && !(sortIsSafe && rows.hasOneLayout())) {
            throw ReplanReason.ORDER_MATTERS.exception();
        }
        return rows;
    }

    private void write(TargetConnection target, Plan plan, InputRows rows, ResumePoint resume) {
        requireRoomForRejects(resume, rows);
        try (AbsentRows absent = new AbsentRows(context, target, rows, plan.removal())) {
            absent.findForLoad(resume.removedRows(), plan.strategy().rowsAreVisibleEarly());
            RejectLog rejects = bill.openRejects(resume, context.rejectsFolder(resume.loadId()));
            WriteRequest request =
                    new WriteRequest(context, target, plan, rows, resume, absent, rejects, bill.transports());
            try (TableWrite write = plan.strategy().open(request)) {
                ownCommit.begin(resume.loadId(), target);
                try {
                    write.prepare();
                    checkWritten(request, write, write.write());
                    write.publish();
                    write.cleanUp();
                } catch (TooManyRejects | LadingException | ServerException e) {
                    undoIfRefused(e, write.state(), write::abort);
                    throw e;
                } finally {
                    bill.setState(write.state());
                }
            }
        }
    }

    private void requireRoomForRejects(ResumePoint resume, InputRows rows) {
        long rejected = resume.committed().counts().rejected();
        long allowed = writing.maxRejects().allowedOf(rows.knownRows());
        if (rejected > allowed) {
            throw new RefusedException(Message.of(
                    "The load has rejected ",
                    rejected,
                    " rows already, and ",
                    Option.MAX_REJECTS,
                    " allows ",
                    allowed,
                    "."));
        }
    }

    /** Comes before the publishing, whose answer may be lost, so that any later attempt can give the whole bill. */
    private void checkWritten(WriteRequest request, TableWrite write, Counts counts) {
        RowCheck check = request.rows().check();
        if (check != null && counts.read() != check.rows()) {
            throw new IllegalStateException(check.rows() + " rows were read, but " + counts + " are accounted for");
        }
        request.absentRows().checkAfterWriting(counts);
        request.rejects().claim();
        bill.setClosing(
                LoadNotes.ofFinishedLoad(request, write), Profiles.ofLoad(context, request.rows(), request.rejects()));
    }

    private void attemptOrUndo(TargetConnection target, ReplanHistory history) {
        LeftoverCleanup cleanup = new LeftoverCleanup(target);
        try {
            attempt(target, history);
        } catch (TooManyRejects | LadingException | ServerException e) {
            String id = ownCommit.loadId();
            if (id != null) {
                // An earlier attempt may have left a work table that this one did not reach.
                undoIfRefused(e, bill.state(), () -> cleanup.dropWorkTableOf(id));
            }
            throw e;
        }
        cleanup.cleanOtherTables();
        ownCommit.requireRecorded(target, bill.state());
        if (writing.verify()) {
            passes.dropRows();
            bill.setVerification(history.retryingWithFullScan(known ->
                    new Verifier(new InputPreparer(context, target, passes, known)).afterLoad(bill.rejectLog())));
        }
    }

    /** A load that was only interrupted keeps its work, to be resumed. */
    private static void undoIfRefused(RuntimeException failure, TableState state, Runnable undo) {
        RuntimeException explained = failure instanceof ServerException server ? server.explained() : failure;
        boolean isInterrupted =
                explained instanceof LadingException known && known.kind() == LadingException.Kind.INTERRUPTED;
        if (!isInterrupted && !state.isFinished()) {
            try {
                undo.run();
            } catch (ServerException | LadingException e) {
                // The user needs the refusal, not this failure. The next load into the table clears what is left.
            }
        }
    }

    private void beforeReplan(ReplanReason reason) {
        passes.beforeReplan(reason);
        if (reason == ReplanReason.CANNOT_RESUME) {
            bill.setState(bill.state().withoutRows());
        }
    }

    /** A refusal with the ALTER TABLE that would have let its rows in, if there is one. */
    LadingException withEvolveAdvice(LadingException refusal, List<Reject> rejects) {
        Job job = context.job();
        boolean mayEvolve = job.procedure() == null && !job.formatRules().isTableExport();
        if (!mayEvolve || writing.evolve() || rejects.stream().allMatch(reject -> reject.column() == null)) {
            return refusal;
        }
        try {
            Message advice = TargetConnection.using(
                    context,
                    target -> ReplanHistory.NONE.retryingWithFullScan(history ->
                            new EvolveStep(new InputPreparer(context, target, passes, history)).adviceFor(rejects)));
            return new CompleteMessageException(refusal.kind(), Message.of(refusal.message(), advice), refusal);
        } catch (LadingException e) {
            return refusal;
        }
    }

    @Override
    public void close() {
        passes.close();
    }
}
