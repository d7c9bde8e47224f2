package io.lading.internal.load.prepare;

import io.lading.Mode;
import io.lading.RefusedException;
import io.lading.internal.evolve.TableEvolution;
import io.lading.internal.job.Job;
import io.lading.internal.load.context.LoadContext;
import io.lading.internal.load.context.ReplanHistory;
import io.lading.internal.load.context.TargetConnection;
import io.lading.internal.mapping.MergeRule;
import io.lading.internal.mapping.MergeRules;
import io.lading.internal.row.MappedInput;
import io.lading.internal.row.RowEncoding;
import io.lading.internal.server.catalog.Table;
import io.lading.internal.value.infer.ColumnInference;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Maps a source to its table, designs the table if it is missing, and picks the merge rule and the codecs. */
public record InputPreparer(LoadContext context, TargetConnection target, InputPasses passes, ReplanHistory history) {

    /** For a load: a missing table is designed, if the job may create one. */
    public PreparedInput forLoading() {
        return forTableAsItIs(readTable());
    }

    /** The same, but with an existing table as {@code --evolve} would leave it, if the job asks for that. */
    public PreparedInput forEvolving() {
        Table existing = readTable();
        if (existing == null || !EvolveStep.isWanted(context.job())) {
            return forTableAsItIs(existing);
        }
        MappedSource source = map(existing);
        TableEvolution evolution = source.evolution();
        return prepare(
                source, new PreparedInput.TargetTable(evolution.table(), null, evolution), typesIfNeeded(source));
    }

    /** For a comparison, which needs the table to exist. */
    public PreparedInput forComparing() {
        Table existing = readTable();
        if (existing == null) {
            throw noSuchTable();
        }
        return forTableAsItIs(existing);
    }

    /** Null if there is no such table. */
    @Nullable
    Table readTable() {
        Mode mode = context.job().writing().mode();
        return context.destination()
                .definition(() -> mode == Mode.APPEND || mode == Mode.IGNORE
                        ? target.catalog().readForAdding(context.table())
                        : target.catalog().read(context.table()));
    }

    private RefusedException noSuchTable() {
        return new RefusedException("There is no table " + context.table() + " in "
                + context.job().target().name() + ".");
    }

    MappedSource map(@Nullable Table existing) {
        return MappedSource.of(this, existing);
    }

    private PreparedInput forNewTable() {
        Job job = context.job();
        if (!job.writing().create() || !job.writing().mode().inserts()) {
            throw noSuchTable();
        }
        MappedSource source = map(null);
        MappedInput input = source.input();
        if (input.columns().isEmpty()) {
            throw new RefusedException(
                    "The input is empty, so there is nothing to make table " + context.table() + " from.");
        }
        boolean samples = job.tuning().scanRows() > 0 && !history.needsFullScan() && passes.canSample();
        Map<String, ColumnInference> types =
                samples ? context.inferTypes(input, job.tuning().scanRows()) : passes.inferTypes(input);
        NewTable created = NewTable.design(context, types, target.session());
        return prepare(
                source,
                new PreparedInput.TargetTable(created.asTable(source.mapping()), created, null),
                new PreparedInput.InferredTypes(types, samples));
    }

    private PreparedInput forTableAsItIs(@Nullable Table existing) {
        return existing == null ? forNewTable() : forTable(existing);
    }

    private PreparedInput forTable(Table table) {
        boolean isNew = context.destination().isPrivate();
        MappedSource source = map(table);
        source.requireColumns(table);
        return prepare(source, new PreparedInput.TargetTable(table, null, null, isNew), typesIfNeeded(source));
    }

    private PreparedInput.InferredTypes typesIfNeeded(MappedSource source) {
        return new PreparedInput.InferredTypes(
                history.needsFullScan() ? passes.inferTypes(source.input()) : Map.of(), false);
    }

    private PreparedInput prepare(
            MappedSource source, PreparedInput.TargetTable planned, PreparedInput.InferredTypes types) {
        Job job = context.job();
        Table table = planned.table();
        MappedInput all = source.input();
        MergeRule rule = MergeRules.of(job, table, source.mapping(), all.commonColumns());
        MappedInput input = rule.onMatch() == MergeRule.Effect.DELETE
                ? all.withColumns(columnSource -> rule.keyInputs(table).contains(columnSource.column()))
                : all;
        RowEncoding encoding = source.encoding(
                table.columns(), input, types.byColumn(), rule.key(), nullWhenAbsent(table, rule, input));
        boolean mayAvoidIndex = !planned.isNew() && passes.canSample();
        return new PreparedInput(
                job,
                planned,
                source.mapping(),
                types,
                mayAvoidIndex
                        ? IndexChoice.avoidingSlowIndex(
                                table, rule, encoding, context.resources().readers(), target.session())
                        : rule,
                encoding,
                ZoneDependence.offsets(table, encoding, job.values(), target.session()));
    }

    /** An update tells a value that is absent from NULL, and an insert does so only where there is a default. */
    private Set<String> nullWhenAbsent(Table table, MergeRule rule, MappedInput input) {
        if (!context.job().columns().only().isEmpty()) {
            return Set.copyOf(input.columns());
        }
        boolean keepsAbsent = rule.onMatch() == MergeRule.Effect.DELETE
                || (rule.onMatch() == MergeRule.Effect.UPDATE && !rule.resetsOthers());
        return keepsAbsent ? Set.of() : table.columnsDefaultingToNull();
    }
}
