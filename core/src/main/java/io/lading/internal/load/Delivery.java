package io.lading.internal.load;

import static java.util.Objects.requireNonNull;

import io.lading.Counts;
import io.lading.Mode;
import io.lading.RefusedException;
import io.lading.internal.job.ReplanReason;
import io.lading.internal.job.WriteSettings;
import io.lading.internal.ledger.CommittedRanges;
import io.lading.internal.ledger.Fingerprint;
import io.lading.internal.ledger.LoadRecord;
import io.lading.internal.load.plan.Plan;
import io.lading.internal.load.prepare.Cargo;
import io.lading.internal.load.prepare.Checked;
import io.lading.internal.load.prepare.Run;
import io.lading.internal.load.prepare.Site;
import io.lading.internal.load.report.Profiles;
import io.lading.internal.load.resume.Traces;
import io.lading.internal.load.resume.WrittenRowsCheck;
import io.lading.internal.mapping.MergeRule;
import io.lading.internal.rejects.RejectLog;
import io.lading.internal.row.MappedInput;
import io.lading.internal.row.RowSample;
import io.lading.internal.server.DefinitionGuard;
import io.lading.internal.server.ServerUptime;
import io.lading.internal.server.Session;
import io.lading.internal.server.Table;
import io.lading.internal.server.TriggerEffects;
import io.lading.internal.write.ChunkWriter;
import io.lading.internal.write.RangeCommitter;
import io.lading.internal.write.sql.ServerFile;
import io.lading.internal.write.sql.WriteTarget;
import io.lading.spi.InputFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Takes checked rows to the table: prepares a berth, writes, and publishes or aborts. */
final class Delivery {
    private final Run run;
    private final Site site;
    private final Standing standing;
    private final Cargo cargo;
    private final Plan plan;
    private final WriteSettings writing;
    private final @Nullable ServerFile serverFile;

    Delivery(Run run, Site site, Standing standing, Cargo cargo, Plan plan) {
        this.run = run;
        this.site = site;
        this.standing = standing;
        this.cargo = cargo;
        this.plan = plan;
        writing = run.job().writing();
        Path path = run.job().tuning().serverFile();
        serverFile = path == null ? null : ServerFile.at(path, site.session());
    }

    /** @param resumed the record of the load that this carries on */
    void deliver(Checked checked, @Nullable LoadRecord resumed, CommittedRanges progress) {
        String id = resumed != null ? resumed.id() : Fingerprint.fresh();
        Path folder = resumed != null && progress.counts().rejected() > 0
                ? Path.of(resumed.rejectsFolder())
                : run.rejectsFolder(id);
        RejectLog rejects = new RejectLog(folder, id, cargo.input().sources());
        long allowed = writing.maxRejects().allowedOf(checked.rows());
        if (progress.counts().rejected() > allowed) {
            throw new RefusedException("The load has rejected "
                    + progress.counts().rejected() + " rows already, and --max-rejects allows " + allowed + ".");
        }
        Dispatch dispatch = resumed == null ? Dispatch.of(run, site, plan, checked) : null;
        if (dispatch == null) {
            checked.gather();
        }
        try (serverFile;
                Removal removal = new Removal(run, site, cargo, plan)) {
            removal.prepare(checked, resumed == null ? 0 : resumed.removed());
            if (rejects.resume(progress.counts().rejected()) < progress.counts().rejected()) {
                standing.note(
                        "Some rows that were rejected before the load carried on are no longer in " + folder + ".");
            }
            standing.rejections()
                    .keepIn(rejects, Notes.rejectOptions(cargo, run.job().values()));
            Berth berth = plan.strategy() == Plan.Strategy.WORK_TABLE
                    ? new WorkTableBerth(run, site, cargo, plan)
                    : new TableBerth(run.job(), site, cargo, plan, removal);
            standing.began(id, berth, site.ledger().isAvailable() ? null : ServerUptime.read(site.session()));
            long rowsBefore = resumed == null && needsCount() ? site.catalog().countRows(run.table()) : -1;
            if (plan.strategy() == Plan.Strategy.CHUNKS && !cargo.table().transactional()) {
                standing.is(site.ledger().isAvailable() ? Aftermath.State.TORN : Aftermath.State.UNRECORDED);
            }
            berth.prepare(
                    resumed == null
                            ? null
                            : resumed.takenOverBy(
                                    run.id(),
                                    Traces.of(cargo.input()),
                                    contents(),
                                    folder.toAbsolutePath().toString()),
                    laterIndexes -> record(id, folder, rowsBefore, laterIndexes));
            Counts counts = dispatch != null
                    ? dispatch.write(destination(berth), berth, rejects)
                    : write(
                            checked,
                            progress,
                            berth,
                            new RangeCommitter(
                                    site.ledger(),
                                    id,
                                    progress.counts(),
                                    rejects,
                                    allowed,
                                    plan.strategy() != Plan.Strategy.ONE_TRANSACTION,
                                    commitCondition()));
            if (checked.isCounted() && counts.read() != checked.rows()) {
                throw new IllegalStateException(
                        checked.rows() + " rows were read, but " + counts + " are accounted for");
            }
            removal.requireSoundInput(checked, counts);
            rejects.claim();
            // A cluster takes no statistics.
            boolean profiled = checked.manifest() == null || writing.report();
            standing.closesWith(
                    notes(checked, dispatch != null),
                    profiled ? Profiles.of(run.job(), cargo, checked.tally(), rejects) : null);
            try {
                berth.publish();
            } finally {
                if (plan.strategy() == Plan.Strategy.CHUNKS) {
                    standing.holds(counts, berth.load().removed());
                }
            }
            standing.is(Aftermath.State.FINISHED);
            standing.holds(counts, berth.load().removed());
            berth.leave();
            standing.holds(counts, berth.load().removed());
        }
    }

    private List<String> notes(Checked checked, boolean dispatched) {
        List<String> notes = new ArrayList<>(cargo.isNew() ? List.of("Created table " + run.table() + ".") : List.of());
        notes.addAll(Notes.of(cargo, plan, checked.tally()));
        if (dispatched) {
            notes.add("The cluster wrote the work table.");
        }
        return notes;
    }

    /** Where rows cannot be found again by key or value, their number is the only evidence that a later run has. */
    private boolean needsCount() {
        Table table = cargo.table();
        boolean onlyInserts = cargo.rule().onMatch() == MergeRule.Effect.REFUSE;
        return plan.strategy() != Plan.Strategy.WORK_TABLE
                && site.ledger().isAvailable()
                && (table.transactional()
                        ? table.triggers() == Table.Presence.YES
                                && (cargo.rowKey().isEmpty()
                                        || (onlyInserts
                                                && TriggerEffects.changesAny(site.session(), table, cargo.rowKey())))
                        : onlyInserts || cargo.rowKey().isEmpty());
    }

    private LoadRecord record(String id, Path rejectsFolder, long rowsBefore, List<String> laterIndexes) {
        MappedInput input = cargo.input();
        int others = input.sources().size() - 1;
        return new LoadRecord(
                id,
                run.id(),
                LoadRecord.State.WRITING,
                Objects.toString(writing.loadId(), ""),
                Objects.toString(run.job().label(), ""),
                cargo.meaning(run.job()),
                Traces.of(input),
                contents(),
                repeatedFiles(),
                "",
                input.fileName(0) + (others == 0 ? "" : " and " + others + " more"),
                input.now(),
                new LoadRecord.Route(
                        writing.mode(), plan.strategy() == Plan.Strategy.WORK_TABLE, plan.sortKey(), laterIndexes),
                rejectsFolder.toAbsolutePath().toString(),
                rowsBefore,
                0);
    }

    private List<String> contents() {
        return plan.strategy() == Plan.Strategy.CHUNKS && site.ledger().isAvailable()
                ? Traces.contents(cargo.input())
                : List.of();
    }

    private List<String> repeatedFiles() {
        List<InputFile> files = cargo.input().files();
        boolean showsInParts = writing.mode() == Mode.APPEND && plan.strategy() == Plan.Strategy.CHUNKS;
        return !showsInParts
                ? List.of()
                : site.ledger().appendedFiles(run.job()).find(files).keySet().stream()
                        .map(file -> Fingerprint.of(files.get(file)))
                        .toList();
    }

    private WriteTarget destination(Berth berth) {
        MergeRule rule = cargo.rule();
        return new WriteTarget(
                berth.tableName(),
                cargo.table(),
                rule,
                cargo.encoding().shapes(),
                cargo.encoding().sliceCondition(),
                plan.helperIndex() || rule.keyIsIndexed(cargo.table()),
                plan.removal() == Plan.Removal.EVERYTHING_FIRST
                        || site.catalog().isEmpty(berth.tableName()),
                site.grants().onDatabase("CREATE TEMPORARY TABLES"),
                serverFile,
                standing.sendLog());
    }

    /** What must hold when a chunk commits. A work table's definition is checked once, before its swap. */
    private Consumer<Session> commitCondition() {
        boolean inPlace =
                plan.strategy() != Plan.Strategy.WORK_TABLE && run.job().sqoop().procedure() == null;
        DefinitionGuard guard = inPlace
                ? new DefinitionGuard(
                        cargo.isNew() ? requireNonNull(site.catalog().readForAdding(run.table())) : cargo.table(),
                        cargo.rowKey())
                : null;
        return session -> {
            site.lock().requireHeld();
            if (guard != null && guard.alteredColumn(session) != null) {
                // The next attempt checks the rows by the new definition, or says why it cannot carry on.
                throw ReplanReason.TABLE_CHANGED.exception();
            }
        };
    }

    private Counts write(Checked checked, CommittedRanges progress, Berth berth, RangeCommitter committer) {
        WriteTarget destination = destination(berth);
        boolean hopeful = berth.load().route().uniqueIndexWaits()
                || (!plan.sortKey().isEmpty() && !checked.tally().keysExact());
        List<Session> sessions = site.sessions().topUp(new ArrayList<>(List.of(site.session())), plan.connections());
        standing.sendLog().setConnections(sessions.size());
        // One transaction holds the table until it commits, and a work table's rows are counted.
        WrittenRowsCheck check = plan.strategy() == Plan.Strategy.CHUNKS
                ? new WrittenRowsCheck(run, site, cargo, checked.rows(), progress.counts())
                : null;
        RowSample sample = new RowSample();
        try {
            new Legs(
                            new ChunkWriter(sessions, destination, cargo.input()::fileName, committer, run.pace()),
                            committer,
                            checked,
                            plan,
                            hopeful,
                            sample,
                            run.listener())
                    .write(progress, () -> site.ledger().progress(berth.load().id()));
            if (check != null) {
                check.require(sample, committer.counts());
            }
            return committer.counts();
        } finally {
            if (plan.strategy() != Plan.Strategy.ONE_TRANSACTION) {
                standing.reached(committer.counts().read());
            }
            if (plan.strategy() == Plan.Strategy.CHUNKS) {
                standing.holds(committer.counts(), berth.load().removed());
            }
        }
    }
}
