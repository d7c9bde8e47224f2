package io.lading.internal.load;

import io.lading.Forecast;
import io.lading.Reject;
import io.lading.internal.job.RowLimit;
import io.lading.internal.job.WriteSettings;
import io.lading.internal.ledger.LoadRecord;
import io.lading.internal.load.plan.Plan;
import io.lading.internal.load.plan.Planner;
import io.lading.internal.load.prepare.Cargo;
import io.lading.internal.load.prepare.Checked;
import io.lading.internal.load.prepare.Run;
import io.lading.internal.load.prepare.Scout;
import io.lading.internal.load.prepare.Site;
import io.lading.internal.load.prepare.SortingRoom;
import io.lading.internal.load.resume.History;
import io.lading.internal.mapping.evolve.Evolution;
import io.lading.internal.row.MappedInput;
import io.lading.internal.server.Procedure;
import io.lading.internal.server.Table;
import io.lading.internal.server.TableDefinition;
import io.lading.internal.write.table.HelperIndex;
import io.lading.internal.write.table.WorkTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Says what a load would do, from the same steps that a load takes before it writes. */
record Forecaster(Run run, Site site, List<String> loadedFirst) {
    private static final int MOST_INPUTS_SHOWN = 20;

    Forecast forecast() {
        WriteSettings writing = run.job().writing();
        Removal.requireWholeInput(run);
        Cargo cargo = Cargo.of(run, site, writing.create() && writing.mode().inserts());
        cargo.requireNeededColumns();
        Plan plan = Planner.plan(new Scout(run, site, cargo).situation(null));
        try (Checked checked =
                        new Checked(run, cargo, site.session().flavor(), List.of()).check(List.of(), RowLimit.ALL);
                Removal removal = new Removal(run, site, cargo, plan)) {
            List<String> notes = new ArrayList<>(Notes.of(cargo, plan, checked.tally()));
            notes.addAll(new SortingRoom(run, cargo).sentences(plan.sortKey()));
            // Rows cannot be looked for in columns that do not exist yet.
            Optional<String> alteration = Optional.ofNullable(cargo.evolution()).map(Evolution::statement);
            Set<Integer> appended = alteration.isPresent()
                    ? Set.of()
                    : new History(run, site).appended(cargo).keySet();
            if (!appended.isEmpty()) {
                notes.add(appended.size() + " of the " + run.files().size()
                        + " files were loaded before, and would be skipped.");
            }
            BadRows bad =
                    badRows(cargo.with(cargo.input().withFiles(file -> !appended.contains(file))), checked, notes);
            boolean withinBudget = bad.count() <= writing.maxRejects().allowedOf(checked.rows());
            if (withinBudget) {
                removal.forecast(checked);
            }
            return new Forecast(
                    run.job().target().name(),
                    run.table(),
                    inputs(cargo.input()),
                    columns(cargo),
                    Stream.concat(alteration.stream(), statements(cargo, plan).stream())
                            .toList(),
                    plan.summary(),
                    plan.reasons(),
                    notes,
                    checked.rows(),
                    bad.count(),
                    withinBudget,
                    bad.first());
        }
    }

    private record BadRows(long count, List<Reject> first) {}

    /** Adds to {@code notes} what could not be checked. */
    private BadRows badRows(Cargo cargo, Checked checked, List<String> notes) {
        Table table = cargo.table();
        BadRows byValue = new BadRows(checked.badRows(), checked.firstRejects());
        if (cargo.input().sources().isEmpty() || checked.rows() == 0 || Procedure.behind(table) != null) {
            return byValue;
        }
        if (table.triggers() == Table.Presence.YES && site.catalog().hasTriggerBeforeWrite(table.name())) {
            notes.add("A trigger may change the rows, so they were not checked against keys and constraints.");
            return byValue;
        }
        LoadRecord unfinished = new History(run, site).unfinished(cargo);
        if (unfinished != null && !unfinished.route().workTable()) {
            notes.add("An unfinished load has put some of the rows in the table, so they were not checked against it.");
            return byValue;
        }
        try (RefusalForecast refusals = new RefusalForecast(run, site, cargo, loadedFirst)) {
            long count = refusals.count();
            notes.addAll(refusals.notes());
            return new BadRows(count, refusals.firstRejects());
        }
    }

    private static List<String> inputs(MappedInput input) {
        List<String> lines = new ArrayList<>();
        input.sources().stream()
                .limit(MOST_INPUTS_SHOWN)
                .forEach(source -> lines.add(
                        source.file().name() + ": " + source.file().size() + " bytes, " + source.description()));
        if (input.sources().size() > lines.size()) {
            lines.add("and " + (input.sources().size() - lines.size()) + " more files");
        }
        return lines;
    }

    private static List<Forecast.ColumnLine> columns(Cargo cargo) {
        List<String> fed = cargo.input().columns();
        return cargo.mapping().firstFeeds().stream()
                .filter(feed -> fed.contains(feed.column()))
                .map(feed -> new Forecast.ColumnLine(
                        feed.column(),
                        cargo.encoding().codec(feed.column()).column().type().sql(),
                        feed.describe()))
                .toList();
    }

    /** A new table is shown under its own name, so that the statement can be copied and changed. */
    private List<String> statements(Cargo cargo, Plan plan) {
        if (cargo.isNew()) {
            return List.of(cargo.table().definition().sql());
        }
        if (plan.strategy() != Plan.Strategy.WORK_TABLE) {
            return plan.helperIndex()
                    ? List.of(HelperIndex.statement(
                            run.table(), cargo.table(), cargo.rule().matchedColumns()))
                    : List.of();
        }
        WorkTable work = site.workTable();
        List<String> statements = new ArrayList<>(List.of(work.copyStatement(cargo.table())));
        List<TableDefinition.IndexClause> later = WorkTable.laterIndexes(
                cargo.table().definition(),
                cargo.table().indexes(),
                index -> plan.defers(index, cargo.table(), cargo.rule()));
        if (!later.isEmpty()) {
            statements.add(work.indexStatement(
                    later.stream().map(TableDefinition.IndexClause::sql).toList()));
        }
        statements.add(site.swap().statement(false));
        return statements;
    }
}
