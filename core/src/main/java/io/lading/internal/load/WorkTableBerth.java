package io.lading.internal.load;

import static java.util.Objects.requireNonNull;

import io.lading.Counts;
import io.lading.Mode;
import io.lading.Step;
import io.lading.internal.job.ReplanReason;
import io.lading.internal.ledger.JobIdentity;
import io.lading.internal.ledger.LoadRecord;
import io.lading.internal.load.plan.Plan;
import io.lading.internal.load.prepare.Cargo;
import io.lading.internal.load.prepare.Run;
import io.lading.internal.load.prepare.Site;
import io.lading.internal.load.resume.Tidying;
import io.lading.internal.mapping.MergeRule;
import io.lading.internal.server.Column;
import io.lading.internal.server.ColumnCatalog;
import io.lading.internal.server.RemovalCounters;
import io.lading.internal.value.TableDesign;
import io.lading.internal.write.table.HelperIndex;
import io.lading.internal.write.table.Histograms;
import io.lading.internal.write.table.TableSwap;
import io.lading.internal.write.table.WorkTable;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Rows go into a work table, which gets its indexes and then takes the table's place. */
final class WorkTableBerth implements Berth {
    /** Counting reads the whole table, which adds a twentieth to a load's time. Below this size that is not noticed. */
    private static final long INPUT_BYTES_ALWAYS_COUNTED = 4 << 20;

    private final Run run;
    private final Site site;
    private final Cargo cargo;
    private final Plan plan;
    private final WorkTable work;
    private @Nullable LoadRecord load;
    private List<Column> columnsAtStart = List.of();
    private @Nullable RemovalCounters removalsAtStart;

    WorkTableBerth(Run run, Site site, Cargo cargo, Plan plan) {
        this.run = run;
        this.site = site;
        this.cargo = cargo;
        this.plan = plan;
        work = site.workTable();
    }

    private String creation() {
        TableDesign design = cargo.design();
        return design != null ? design.createSql(work.name()) : work.copyStatement(cargo.table());
    }

    @Override
    public void prepare(@Nullable LoadRecord resumed, Function<List<String>, LoadRecord> recordFor) {
        if (resumed == null) {
            // Recorded first, so that no work table is ever without a record by which to find it.
            load = recordFor.apply(List.of());
            site.ledger().begin(load);
            load = recordFor.apply(work.create(
                    creation(),
                    cargo.table(),
                    cargo.isNew(),
                    index -> plan.defers(index, cargo.table(), cargo.rule())));
        } else {
            load = resumed;
            // A chunk that was cut off has spent ids.
            work.continueIdsOf(cargo.table().definition());
        }
        site.ledger().save(load());
        columnsAtStart = ColumnCatalog.read(site.session(), work.name());
        if (cargo.input().byteCount() > INPUT_BYTES_ALWAYS_COUNTED
                && !site.session().facts().multiPrimary()) {
            removalsAtStart = RemovalCounters.read(site.session());
        }
        if (plan.helperIndex() && !HelperIndex.isAmong(site.catalog().indexes(work.name()))) {
            HelperIndex.add(
                    site.session(), work.name(), cargo.table(), cargo.rule().matchedColumns());
        }
    }

    @Override
    public String tableName() {
        return work.name();
    }

    @Override
    public void publish() {
        if (plan.helperIndex()) {
            HelperIndex.drop(site.session(), work.name());
        }
        if (!load().route().laterIndexes().isEmpty()) {
            run.pace().admit(0, () -> {});
            run.listener().step(Step.BUILDING_INDEXES, 0);
            work.addIndexes(load().route().laterIndexes());
        }
        run.listener().step(Step.PUBLISHING, 0);
        work.updateStatistics();
        if (!cargo.isNew()) {
            Histograms.rebuild(site.session(), run.table(), work.name());
        }
        requireEveryRow();
        site.lock().requireHeld();
        Mode mode = load().route().mode();
        if (mode == Mode.APPEND) {
            site.ledger().appendedFiles(run.job()).record(load(), cargo.input().files());
        }
        LoadRecord.State step = cargo.isNew() ? LoadRecord.State.INTRODUCING : LoadRecord.State.SWAPPING;
        load = load().sealed(step, new JobIdentity(run.job()).seal(run.files()));
        site.ledger().save(load());
        TableSwap swap = site.swap();
        if (cargo.isNew()) {
            swap.introduce();
        } else {
            boolean mustBeEmpty = mode != Mode.OVERWRITE;
            boolean mayLock =
                    mustBeEmpty && site.lock().hasServerLocks() && site.grants().onDatabase("LOCK TABLES");
            swap.replace(cargo.table(), mustBeEmpty, mayLock ? site.sessions().second() : null);
        }
    }

    /** If someone has emptied or altered the work table, the next attempt starts over. */
    private void requireEveryRow() {
        if (removalsAtStart != null && removalsAtStart.equals(RemovalCounters.read(site.session()))) {
            return;
        }
        Counts counts = site.ledger().progress(load().id()).counts();
        long missing = counts.inserted() - site.catalog().countRows(work.name());
        // With several unique indexes, REPLACE can take out more rows than it puts in.
        long mayBeMissing = cargo.rule().onMatch() == MergeRule.Effect.REPLACE
                ? counts.updated() * Math.max(0, cargo.table().uniqueIndexes().size() - 1)
                : 0;
        if (missing < 0
                || missing > mayBeMissing
                || !columnsAtStart.equals(ColumnCatalog.read(site.session(), work.name()))) {
            abort();
            throw ReplanReason.TABLE_CHANGED.exception();
        }
    }

    @Override
    public void leave() {
        load = site.swap().finish(load());
    }

    @Override
    public void abort() {
        if (load != null) {
            new Tidying(site).forgetWorkIfOf(load.id());
        }
    }

    @Override
    public LoadRecord load() {
        return requireNonNull(load);
    }
}
