package io.lading.internal.load.inspect;

import static java.util.Objects.requireNonNull;

import io.lading.Forecast;
import io.lading.Message;
import io.lading.Reject;
import io.lading.internal.evolve.Evolution;
import io.lading.internal.ledger.LoadRecord;
import io.lading.internal.load.context.LoadContext;
import io.lading.internal.load.context.TargetConnection;
import io.lading.internal.load.plan.Plan;
import io.lading.internal.load.plan.PlanProbe;
import io.lading.internal.load.plan.Planner;
import io.lading.internal.load.prepare.InputPreparer;
import io.lading.internal.load.prepare.InputRows;
import io.lading.internal.load.prepare.LocalPasses;
import io.lading.internal.load.prepare.PreparedInput;
import io.lading.internal.load.prepare.RowCheck;
import io.lading.internal.load.prepare.TempDiskEstimate;
import io.lading.internal.load.removal.AbsentRows;
import io.lading.internal.load.removal.JobChildren;
import io.lading.internal.load.report.LoadNotes;
import io.lading.internal.load.resume.EarlierLoads;
import io.lading.internal.load.resume.SkipRule;
import io.lading.internal.load.strategy.BuiltInStrategies;
import io.lading.internal.rejects.RejectLog;
import io.lading.internal.rejects.RejectedRow;
import io.lading.internal.row.MappedInput;
import io.lading.internal.server.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** {@code lading plan}: takes a load's steps up to the writing, and says what the load would do. */
public final class DryRun {
    private static final int MAX_INPUTS_SHOWN = 20;

    private final InputPreparer preparer;
    private final LoadContext context;
    private final TargetConnection target;
    private final EarlierLoads earlier;
    private final List<String> loadedFirst;

    /** {@code loadedFirst} names the job's other tables that will have changed by this one's turn. */
    public DryRun(InputPreparer preparer, List<String> loadedFirst) {
        this.preparer = preparer;
        this.loadedFirst = loadedFirst;
        context = preparer.context();
        target = preparer.target();
        earlier = new EarlierLoads(context, target, SkipRule.IF_ROWS_ARE_PRESENT);
    }

    public Forecast forecast() {
        AbsentRows.requireWholeInput(context);
        PreparedInput input = preparer.forEvolving();
        input.requireNeededColumns();
        Plan plan = Planner.plan(
                new PlanProbe(context, target, preparer.passes()).inputs(input, preparer.history(), null),
                BuiltInStrategies.ALL);
        try (InputRows rows = LocalPasses.checkAll(context, input);
                AbsentRows absent = new AbsentRows(context, target, rows, plan.removal(), JobChildren.NONE)) {
            RowCheck check = requireNonNull(rows.check());
            List<Message> notes = new ArrayList<>(LoadNotes.of(input, plan, rows.passCounts()));
            new TempDiskEstimate(context, input)
                    .sentences(plan.order().sortKey())
                    .forEach(note -> notes.add(Message.of(note)));
            // Rows cannot be looked for in columns that do not exist yet.
            Optional<String> alteration =
                    Optional.ofNullable(input.target().evolution()).map(Evolution::statement);
            Set<Integer> appended =
                    alteration.isPresent() ? Set.of() : earlier.appended(input).keySet();
            if (!appended.isEmpty()) {
                notes.add(Message.of(
                        appended.size(),
                        " of the ",
                        context.files().size(),
                        " files were loaded before, and would be skipped."));
            }
            BadRows bad = badRows(input.with(input.mapped().withParts(file -> !appended.contains(file))), check, notes);
            boolean withinBudget =
                    bad.count() <= context.job().writing().maxRejects().allowedOf(check.rows());
            if (withinBudget) {
                absent.findForDryRun();
            }
            // A new table is shown under its own name, so that the statement can be copied and changed.
            List<String> statements = input.isNew()
                    ? List.of(input.table().definition().sql())
                    : plan.strategy().statements(input, plan, target);
            return new Forecast(
                    context.job().target().name(),
                    context.table(),
                    inputs(input.mapped()),
                    columns(input),
                    new Forecast.Approach(
                            Stream.concat(alteration.stream(), statements.stream())
                                    .toList(),
                            plan.summary(),
                            plan.explanation().reasons()),
                    new Forecast.RowFindings(check.rows(), bad.count(), withinBudget, bad.first()),
                    notes);
        }
    }

    private record BadRows(long count, List<Reject> first) {}

    /** Adds to {@code notes} what could not be checked. */
    private BadRows badRows(PreparedInput input, RowCheck check, List<Message> notes) {
        Table table = input.table();
        BadRows byValue = new BadRows(
                check.badRows(),
                check.firstRejects().stream()
                        .limit(RejectLog.SHOWN)
                        .map(RejectedRow::reject)
                        .toList());
        if (input.mapped().readers().isEmpty() || check.rows() == 0 || table.isProcedure()) {
            return byValue;
        }
        if (table.triggers() == Table.Presence.YES && target.catalog().hasTriggerBeforeWrite(table.name())) {
            notes.add(Message.of(
                    "A trigger may change the rows, so they were not checked against keys and constraints."));
            return byValue;
        }
        LoadRecord unfinished = earlier.unfinished(input);
        if (unfinished != null && !unfinished.plan().workTable()) {
            notes.add(Message.of(
                    "An unfinished load has put some of the rows in the table, so they were not checked against it."));
            return byValue;
        }
        try (RefusalForecast refusals = new RefusalForecast(context, target, input, loadedFirst)) {
            long count = refusals.count();
            refusals.notes().forEach(note -> notes.add(Message.of(note)));
            return new BadRows(count, refusals.firstRejects());
        }
    }

    private static List<String> inputs(MappedInput input) {
        List<String> lines = new ArrayList<>();
        input.readers().stream()
                .limit(MAX_INPUTS_SHOWN)
                .forEach(source -> lines.add(
                        source.part().name() + ": " + source.part().size() + " bytes, " + source.description()));
        if (input.readers().size() > lines.size()) {
            lines.add("and " + (input.readers().size() - lines.size()) + " more files");
        }
        return lines;
    }

    private static List<Forecast.ColumnLine> columns(PreparedInput input) {
        List<String> fed = input.mapped().columns();
        return input.mapping().firstSources().stream()
                .filter(columnSource -> fed.contains(columnSource.column()))
                .map(columnSource -> new Forecast.ColumnLine(
                        columnSource.column(),
                        input.encoding()
                                .codec(columnSource.column())
                                .column()
                                .type()
                                .sql(),
                        columnSource.origin().toString()))
                .toList();
    }
}
