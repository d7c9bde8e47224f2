package io.lading.internal.load;

import io.lading.Bill;
import io.lading.LadingException;
import io.lading.Message;
import io.lading.Mode;
import io.lading.RefusedException;
import io.lading.Reject;
import io.lading.internal.job.CompleteMessageException;
import io.lading.internal.job.Job;
import io.lading.internal.job.ReplanReason;
import io.lading.internal.job.WriteSettings;
import io.lading.internal.ledger.LoadRecord;
import io.lading.internal.load.context.LoadContext;
import io.lading.internal.load.context.ReplanHistory;
import io.lading.internal.load.context.TableRole;
import io.lading.internal.load.context.TargetConnection;
import io.lading.internal.load.feed.TrailerCheck;
import io.lading.internal.load.inspect.Verifier;
import io.lading.internal.load.plan.PhysicalStrategyProvider;
import io.lading.internal.load.plan.Plan;
import io.lading.internal.load.plan.PlanInputs;
import io.lading.internal.load.plan.PlanProbe;
import io.lading.internal.load.plan.Planner;
import io.lading.internal.load.plan.TableState;
import io.lading.internal.load.plan.WriteStrategy;
import io.lading.internal.load.prepare.EvolveStep;
import io.lading.internal.load.prepare.InputPasses;
import io.lading.internal.load.prepare.InputPreparer;
import io.lading.internal.load.prepare.InputRows;
import io.lading.internal.load.prepare.PreparedInput;
import io.lading.internal.load.prepare.RowOrder;
import io.lading.internal.load.removal.AbsentRows;
import io.lading.internal.load.removal.JobChildren;
import io.lading.internal.load.report.BillBuilder;
import io.lading.internal.load.resume.LeftoverCleanup;
import io.lading.internal.load.resume.ProgressFinder;
import io.lading.internal.load.resume.ResumePoint;
import io.lading.internal.load.resume.StartingPoint;
import io.lading.internal.rejects.RejectsFolder;
import io.lading.internal.server.ServerException;
import io.lading.internal.server.Session;
import io.lading.spi.SourcePart;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One table's share of a job: the steps that it takes by itself, and what it keeps from one attempt to the next. */
final class TableLoad implements AutoCloseable {
    private final LoadContext context;
    private final WriteSettings writing;
    private final LoadExtension extension;
    private final JobCheckpoint checkpoint;
    private final BillBuilder bill;
    private final InputPasses passes;
    private final OwnCommitCheck ownCommit;
    private List<LoadHook> hooks = List.of();
    private List<Message> resumeNotes = List.of();
    private @Nullable Message advice;
    private boolean needsEvolving;

    /** When the load first began, which may have been in an earlier run. */
    private Instant began;

    private boolean hasCheckedTrailers;
    private @Nullable LadingException failure;

    TableLoad(LoadContext context, LoadExtension extension, JobCheckpoint checkpoint, BillBuilder bill) {
        this.context = context;
        this.extension = extension;
        this.checkpoint = checkpoint;
        this.bill = bill;
        writing = context.job().writing();
        began = context.started();
        passes = extension.passes(context);
        ownCommit = new OwnCommitCheck(context);
        needsEvolving = EvolveStep.isWanted(context.job());
    }

    /** Steps 1 to 4 of an attempt, which write no row but may finish a swap or widen the table. Null if none is left. */
    @Nullable
    PlannedLoad recoverAndPlan(GroupAttempts.Attempt attempt, TableRole role) {
        TargetConnection target = attempt.target();

        // 1. Recover: complete a table swap that was cut off, and stop if the load turns out to be done.
        LoadRecord justSwapped = new LeftoverCleanup(target).finishInterruptedWork();
        if (wasCommittedByEarlierAttempt(target)) {
            return null;
        }
        if (context.files().isEmpty()) {
            bill.startFrom(new StartingPoint.AlreadyLoaded(List.of()));
            return null;
        }
        ProgressFinder progress = new ProgressFinder(context, target, extension.skipRule(), justSwapped);
        StartingPoint done = progress.findByLoadId();
        if (done != null) {
            bill.startFrom(done);
            return null;
        }

        // 2. Prepare: map fields to columns, find their types, and design or widen the table.
        PreparedInput input = prepare(new InputPreparer(context, target, passes, attempt.history()));

        // 3. Find progress: skip the files and rows that earlier runs have loaded.
        LoadRecord finished = checkpoint.finishedLoad(context, input, target);
        StartingPoint start = finished == null ? null : progress.finishedAs(finished, input);
        start = start != null ? start : progress.find(input, ownCommit.loadId() != null);
        bill.startFrom(start);
        if (!(start instanceof ResumePoint resume)) {
            ownCommit.adopt(start);
            return null;
        }
        began = resume.input().mapped().now();
        progress.requireSameMeaning(resume, attempt.history());

        // 4. Plan: choose the strategy, the order of the rows and the chunks.
        PlanInputs inputs =
                new PlanProbe(context, target, passes).inputs(resume.input(), attempt.history(), resume.unfinished());
        List<WriteStrategy> strategies = extension.strategies(role);
        Plan plan = Planner.plan(inputs, PhysicalStrategyProvider.before(strategies, inputs, target, role));
        bill.setPlan(plan, resume.input());
        return new PlannedLoad(this, target, plan, resume, progress);
    }

    /** Does the DDL that steps 1 to 5 might, so that they can run inside a transaction. */
    void finishDdl(GroupAttempts.Attempt attempt) {
        LeftoverCleanup cleanup = new LeftoverCleanup(attempt.target());
        cleanup.finishInterruptedWork();
        cleanup.dropWorkTable();
        if (needsEvolving && !context.files().isEmpty()) {
            prepare(new InputPreparer(context, attempt.target(), passes, attempt.history()));
        }
    }

    /** Checks the values that are yet to be loaded, and nothing that depends on the table's rows. */
    void checkValues(GroupAttempts.Attempt attempt) {
        TargetConnection target = attempt.target();
        PreparedInput input = prepare(new InputPreparer(context, target, passes, attempt.history()));
        input.requireNeededColumns();
        try {
            if (!(new ProgressFinder(context, target, extension.skipRule(), null).find(input, false)
                    instanceof ResumePoint resume)) {
                return;
            }
            input = resume.input();
        } catch (RefusedException e) {
            // An earlier load's rows are in the way, and the job's first statements may remove them.
        }
        bill.setInput(input);
        passes.checkAndSort(input, List.of(), target.session());
    }

    JobCheckpoint checkpoint() {
        return checkpoint;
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
        PreparedInput input = preparer.forLoading();
        if (!hasCheckedTrailers) {
            TrailerCheck.require(context.job(), input.mapped().readers());
            hasCheckedTrailers = true;
        }
        return input;
    }

    /** Step 5. Where no row can become visible early, the values are checked only on their way to the server. */
    ReadyLoad checkAndSort(PlannedLoad load, TableRole role) {
        Plan plan = load.plan();
        RowOrder order = plan.order();
        PreparedInput input = load.resume().input();
        Session session = load.target().session();
        load.progress().requireSameOrder(load.resume(), plan.strategy().usesWorkTable(), order);
        // A search for orphans needs to know which rows are bad, and a lookup must not meet the load's own rows.
        boolean checksFirst = plan.checksFirst()
                || order.isSorted()
                || !input.mapped().isRepeatable()
                || role == TableRole.IN_SHARED_TRANSACTION
                || (input.table().refersToItself() && !plan.strategy().usesWorkTable());
        InputRows rows = checksFirst
                ? passes.checkAndSort(input, order.sortKey(), session)
                : passes.withoutChecking(input, session);
        // Only the server decides which keys are equal, so a sort by text that it may fold proves nothing.
        if (order.isSorted()
                && !(rows.hasOneLayout() && (rows.passCounts().keysExact() || order.assumesNoDuplicates()))) {
            throw ReplanReason.ORDER_MATTERS.exception();
        }
        ResumePoint resume =
                load.progress().confirm(load.resume(), rows, plan.strategy().usesWorkTable());
        if (role == TableRole.WAITS_FOR_CHILDREN && resume.loadId().equals(ownCommit.loadId())) {
            // Its rows were committed by this very run, so the bill must not speak of an earlier one.
            resume = new ResumePoint(
                    resume.input(), resume.loadId(), resume.unfinished(), resume.committed(), resumeNotes);
        }
        resumeNotes = resume.notes();
        return new ReadyLoad(this, load.target(), plan, rows, resume, JobChildren.NONE, false, null);
    }

    /** Checks every value, and keeps no rows. */
    InputRows checkOnly(PlannedLoad load) {
        return passes.checkAndSort(
                load.resume().input(), List.of(), load.target().session());
    }

    void beginWriting(ReadyLoad load) {
        ownCommit.begin(load.resume().loadId(), load.target());
        checkpoint.noteLoad(
                context, load.rows().input(), load.target(), load.resume().loadId());
    }

    /** Step 8: asks the server whether it has kept the load, and compares the table if the job says so. */
    void confirm(GroupAttempts.Attempt attempt) {
        if (!context.destination().isPrivate()) {
            ownCommit.requireRecorded(attempt.target(), bill.state());
        }
        passes.dropRows();
        if (writing.verify() && !context.files().isEmpty()) {
            bill.setVerification(attempt.history()
                    .retryingWithFullScan(
                            history -> new Verifier(new InputPreparer(context, attempt.target(), passes, history))
                                    .afterLoad(bill.rejectLog(), began)));
        }
    }

    /** Runs the hooks and the checks that need no table, and returns whether they have passed. */
    boolean runPreflight() {
        try {
            hooks = LoadHook.of(context.job());
            hooks.forEach(hook -> hook.beforeLoad(context));
            AbsentRows.requireWholeInput(context);
            if (writing.rejectsFolder() != null) {
                new RejectsFolder(writing.rejectsFolder()).requireSuitable(context.files());
            }
        } catch (LadingException e) {
            fail(e);
        }
        return failure == null;
    }

    void runHooksAfterLoad() {
        hooks.forEach(hook -> bill.addNotes(hook.afterLoad(context)));
    }

    /** An earlier attempt may have left a work table that the refused one did not reach. */
    void undoEarlierAttempts(TargetConnection target, RuntimeException cause) {
        String id = ownCommit.loadId();
        if (id != null) {
            undoIfRefused(cause, bill.state(), () -> new LeftoverCleanup(target).dropWorkTableOf(id));
        }
    }

    /** A load that was only interrupted keeps its work, to be resumed. */
    static void undoIfRefused(RuntimeException cause, TableState state, Runnable undo) {
        RuntimeException explained = cause instanceof ServerException server ? server.explained() : cause;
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

    void beforeReplan(ReplanReason reason) {
        passes.beforeReplan(reason);
        if (reason == ReplanReason.CANNOT_RESUME) {
            bill.setState(bill.state().withoutRows());
            bill.transports().clear();
        }
    }

    void fail(LadingException cause) {
        failure = cause;
    }

    /** The table's bill, where the job has ended without another table's failure stopping this one. */
    Bill finalBill() {
        bill.addNotes(extension.notes());
        Bill built = bill.build(failure);
        LadingException explained = built.failure();
        return explained == null || explained.kind() != LadingException.Kind.REFUSED
                ? built
                : bill.build(withAdvice(withEvolveAdvice(explained, built.firstRejects())));
    }

    /** Adds a sentence to the table's refusal, should there be one. */
    void adviseIfRefused(Message sentence) {
        advice = sentence;
    }

    private LadingException withAdvice(LadingException refusal) {
        return advice == null
                ? refusal
                : new CompleteMessageException(refusal.kind(), Message.of(refusal.message(), advice), refusal);
    }

    /** A refusal with the ALTER TABLE that would have let its rows in, if there is one. */
    private LadingException withEvolveAdvice(LadingException refusal, List<Reject> rejects) {
        Job job = context.job();
        boolean mayEvolve = job.procedure() == null
                && !context.destination().isPrivate()
                && !job.formatRules().isTableExport();
        if (!mayEvolve || writing.evolve() || rejects.stream().allMatch(reject -> reject.column() == null)) {
            return refusal;
        }
        try {
            Message alteration = TargetConnection.using(
                    context,
                    target -> ReplanHistory.NONE.retryingWithFullScan(history ->
                            new EvolveStep(new InputPreparer(context, target, passes, history)).adviceFor(rejects)));
            return new CompleteMessageException(refusal.kind(), Message.of(refusal.message(), alteration), refusal);
        } catch (LadingException e) {
            return refusal;
        }
    }

    LoadContext context() {
        return context;
    }

    BillBuilder bill() {
        return bill;
    }

    TableState state() {
        return bill.state();
    }

    Mode mode() {
        return writing.mode();
    }

    /** Small tables share a transaction, but a user who asks for a physical load of one table gets it at any size. */
    static boolean isOnePhysicalLoad(List<TableLoad> tables) {
        return tables.size() == 1 && tables.get(0).writing.physical();
    }

    long inputBytes() {
        return context.files().stream().mapToLong(SourcePart::size).sum();
    }

    /** Whether its rows are in, by this run or an earlier one. */
    boolean isDone() {
        return bill.isDone();
    }

    boolean hasBegunWriting() {
        return ownCommit.loadId() != null;
    }

    /** Whether the failure leaves it open that the server carried out a last COMMIT or RENAME. */
    boolean mayHaveLostAnAnswer() {
        return wasInterrupted() || failure instanceof CompleteMessageException;
    }

    boolean hasFailed() {
        return failure != null;
    }

    boolean wasInterrupted() {
        return failure != null && failure.kind() == LadingException.Kind.INTERRUPTED;
    }

    void dropRows() {
        passes.dropRows();
    }

    @Override
    public void close() {
        passes.close();
    }
}
