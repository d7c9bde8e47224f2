package io.lading.internal.load.prepare;

import io.lading.Mode;
import io.lading.RefusedException;
import io.lading.Step;
import io.lading.internal.job.ColumnSettings;
import io.lading.internal.job.Job;
import io.lading.internal.job.ValueSettings;
import io.lading.internal.ledger.Fingerprint;
import io.lading.internal.mapping.ColumnSource;
import io.lading.internal.mapping.FieldMapping;
import io.lading.internal.mapping.MergeRule;
import io.lading.internal.mapping.MergeRules;
import io.lading.internal.mapping.evolve.Evolution;
import io.lading.internal.row.MappedInput;
import io.lading.internal.row.RowEncoding;
import io.lading.internal.row.StepProgress;
import io.lading.internal.row.TypeInference;
import io.lading.internal.server.Column;
import io.lading.internal.server.Index;
import io.lading.internal.server.ServerFlavor;
import io.lading.internal.server.Table;
import io.lading.internal.value.ColumnInference;
import io.lading.internal.value.TableDesign;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The input, fitted to its table.
 *
 * @param table as it is, or as it will be once created or evolved
 * @param design null if the table exists
 * @param evolution null unless {@code --evolve} is yet to be applied
 * @param surveys empty if no value needed one
 * @param sampled whether the design comes from the first rows only
 * @param serverOffsets those of the server's time zone, if it is not UTC and has an effect on the rows; else empty
 */
public record Cargo(
        Table table,
        @Nullable TableDesign design,
        @Nullable Evolution evolution,
        FieldMapping mapping,
        Map<String, ColumnInference> surveys,
        boolean sampled,
        MergeRule rule,
        RowEncoding encoding,
        String serverOffsets) {
    /** A missing table is designed if {@code mayCreate}, and is otherwise a refusal. */
    public static Cargo of(Run run, Site site, boolean mayCreate) {
        Mode mode = run.job().writing().mode();
        Table existing = mode == Mode.APPEND || mode == Mode.IGNORE
                ? site.catalog().readForAdding(run.table())
                : site.catalog().read(run.table());
        if (existing == null && !mayCreate) {
            throw new RefusedException("There is no table " + run.table() + " in "
                    + run.job().target().name() + ".");
        }
        Fitting fitting = Fitting.of(run, site, existing);
        return existing == null ? forNewTable(run, fitting) : forExistingTable(run, fitting, existing);
    }

    private static Cargo forNewTable(Run run, Fitting fitting) {
        Job job = run.job();
        MappedInput input = fitting.input();
        if (input.columns().isEmpty()) {
            throw new RefusedException(
                    "The input is empty, so there is nothing to make table " + run.table() + " from.");
        }
        boolean sampled = job.tuning().scanRows() > 0 && !run.surveysAll() && run.spread() == null;
        Map<String, ColumnInference> surveys = sampled
                ? new TypeInference(input, job.values())
                        .read(
                                input,
                                job.tuning().scanRows(),
                                run.workers(),
                                StepProgress.start(run.listener(), Step.SAMPLING_TYPES))
                        .surveys()
                : run.surveys(input);
        TableDesign design = design(job, surveys, fitting.site().session().flavor())
                .collatedAsDatabase(fitting.site().session());
        return fit(fitting, planned(job, run.table(), design, fitting.mapping()), design, null, surveys, sampled);
    }

    private static Cargo forExistingTable(Run run, Fitting fitting, Table existing) {
        Evolution evolution = run.mayEvolve() ? fitting.evolution() : null;
        if (evolution == null) {
            fitting.requireColumns(existing, run.job().writing().mode() != Mode.DELETE);
        }
        Map<String, ColumnInference> surveys = run.surveysAll() ? run.surveys(fitting.input()) : Map.of();
        return fit(fitting, evolution == null ? existing : evolution.table(), null, evolution, surveys, false);
    }

    private static Cargo fit(
            Fitting fitting,
            Table table,
            @Nullable TableDesign design,
            @Nullable Evolution evolution,
            Map<String, ColumnInference> surveys,
            boolean sampled) {
        MappedInput all = fitting.input();
        MergeRule rule = MergeRules.of(fitting.run().job(), table, fitting.mapping(), all.commonColumns());
        MappedInput input = rule.onMatch() == MergeRule.Effect.DELETE
                ? all.withFeeds(feed -> rule.keyInputs(table).contains(feed.column()))
                : all;
        // An update tells a value that is absent from NULL, and an insert does so only where there is a default.
        boolean keepsAbsent = rule.onMatch() == MergeRule.Effect.DELETE
                || (rule.onMatch() == MergeRule.Effect.UPDATE && !rule.resetsOthers());
        Set<String> nullWhenAbsent = !fitting.run().job().columns().only().isEmpty()
                ? Set.copyOf(input.columns())
                : keepsAbsent ? Set.of() : table.columnsDefaultingToNull();
        RowEncoding encoding = fitting.encoding(table.columns(), input, surveys, rule.key(), nullWhenAbsent);
        return new Cargo(
                table,
                design,
                evolution,
                fitting.mapping(),
                surveys,
                sampled,
                design == null ? IndexChoice.avoidingSlowIndex(fitting, table, rule, encoding) : rule,
                encoding,
                ZoneDependence.offsets(
                        table,
                        encoding,
                        fitting.run().job().values(),
                        fitting.site().session()));
    }

    static TableDesign design(Job job, Map<String, ColumnInference> surveys, ServerFlavor flavor) {
        ColumnSettings columns = job.columns();
        return TableDesign.of(List.copyOf(surveys.values()), columns.types(), columns.key(), columns.indexes(), flavor)
                .commented(columns.tableComment(), columns.comments());
    }

    private static Table planned(Job job, String name, TableDesign design, FieldMapping mapping) {
        List<Index> indexes = new ArrayList<>();
        if (!job.columns().key().isEmpty()) {
            indexes.add(
                    new Index(Index.PRIMARY, true, mapping.columns(job.columns().key(), "--key"), true));
        }
        for (List<String> columns : job.columns().indexes()) {
            indexes.add(new Index("", false, mapping.columns(columns, "--index"), false));
        }
        return Table.planned(name, design.columns(), indexes, design.createSql(name));
    }

    public MappedInput input() {
        return encoding.input();
    }

    public boolean isNew() {
        return design != null;
    }

    public Cargo with(MappedInput other) {
        return new Cargo(table, design, evolution, mapping, surveys, sampled, rule, encoding.of(other), serverOffsets);
    }

    /** Refuses at once what the server would refuse row by row. */
    public void requireNeededColumns() {
        List<String> fed = input().columns();
        boolean alwaysInserts = rule.onMatch() == MergeRule.Effect.REFUSE
                || rule.onMatch() == MergeRule.Effect.REPLACE
                || rule.resetsOthers();
        for (Column column : table.columns()) {
            if (alwaysInserts
                    && !fed.isEmpty()
                    && !column.hasDefault()
                    && !fed.contains(column.name())
                    && table.triggers() != Table.Presence.YES) {
                throw new RefusedException(
                        "Column \"" + column.name() + "\" of table " + table.name()
                                + " is NOT NULL and has no default, and the input has no field for it. Give it one with --map, or a value with --set.");
            }
        }
    }

    /** A hash of all that gives the rows their meaning, apart from how the text is cut, which shows in the rows. */
    public String meaning(Job job) {
        return meaning(job, serverOffsets);
    }

    /** Whether a load with this meaning differs only in that the server's zone was UTC to it. */
    public boolean wasInUtc(String meaning, Job job) {
        return !serverOffsets.isEmpty() && meaning.equals(meaning(job, ""));
    }

    private String meaning(Job job, String offsets) {
        ValueSettings values = job.values();
        return Fingerprint.of(String.join(
                "\n",
                job.writing().mode().name(),
                String.valueOf(rule.key()),
                String.valueOf(rule.newer()),
                String.valueOf(new TreeMap<>(encoding.demands().slice())),
                String.valueOf(input().columns()),
                String.valueOf(new TreeMap<>(job.columns().constants())),
                String.valueOf(new TreeMap<>(job.columns().fieldByColumn())),
                String.valueOf(values.nullMarkers()),
                String.valueOf(new TreeMap<>(values.dateFormats())),
                String.valueOf(new TreeMap<>(values.decimalMarks())),
                values.timeZone().normalized().getId() + offsets,
                values.binary().name() + (values.conversions().isEmpty() ? "" : new TreeMap<>(values.conversions())),
                table.definition().essence()));
    }

    /** The columns whose values come out the same whenever the same content is loaded. */
    public List<String> repeatableColumns() {
        return input().withFeeds(ColumnSource::isRepeatable).columns();
    }

    /** The columns that tell one of the load's rows from every other row of the table; none if only all of them do. */
    public List<String> rowKey() {
        List<String> known = repeatableColumns();
        if (!rule.key().isEmpty()) {
            return known.containsAll(rule.key()) ? rule.key() : List.of();
        }
        return table.uniqueIndexes().stream()
                .filter(index -> index.exact() && known.containsAll(index.columns()))
                .findFirst()
                .map(Index::columns)
                .orElse(List.of());
    }
}
