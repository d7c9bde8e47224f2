package io.lading.internal.load;

import static java.util.Objects.requireNonNull;

import io.lading.Counts;
import io.lading.Mode;
import io.lading.internal.cluster.CheckedClusterRows;
import io.lading.internal.cluster.ClusterLoad;
import io.lading.internal.job.ReplanReason;
import io.lading.internal.job.WriteSettings;
import io.lading.internal.ledger.CommittedRanges;
import io.lading.internal.ledger.JobIdentity;
import io.lading.internal.ledger.LoadRecord;
import io.lading.internal.load.plan.Plan;
import io.lading.internal.load.plan.Planner;
import io.lading.internal.load.prepare.Cargo;
import io.lading.internal.load.prepare.Checked;
import io.lading.internal.load.prepare.Run;
import io.lading.internal.load.prepare.Scout;
import io.lading.internal.load.prepare.Site;
import io.lading.internal.load.resume.History;
import io.lading.internal.load.resume.Resumption;
import io.lading.internal.load.resume.Tidying;
import io.lading.internal.load.resume.Traces;
import io.lading.internal.rejects.RejectLog;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One try at a load, on fresh connections: finds out where things stand, plans, checks, and has the rows delivered. */
final class Attempt {
    private final Run run;
    private final Site site;
    private final Standing standing;
    private final History history;
    private final WriteSettings writing;

    Attempt(Run run, Site site, Standing standing) {
        this.run = run;
        this.site = site;
        this.standing = standing;
        history = new History(run, site);
        writing = run.job().writing();
    }

    void run() {
        LoadRecord swapped = new Tidying(site).settle();
        LoadRecord own = standing.loadId() == null ? null : site.ledger().find(standing.loadId());
        if (own != null && own.state() == LoadRecord.State.DONE) {
            // The answer to the last COMMIT or RENAME was lost, and the ledger has it.
            finishedAs(own);
            return;
        }
        if (standing.isFinished() && standing.loadId() != null && !site.ledger().isAvailable()) {
            if (standing.isStillOnItsServer(site.session())) {
                return;
            }
            throw TableBerth.unknownOutcome(
                    "The connection was lost just after the COMMIT",
                    run.table(),
                    writing.mode().inserts(),
                    null);
        }
        standing.startAttempt(
                own == null && standing.loadId() != null && site.ledger().isAvailable());
        start(swapped);
    }

    /** @param swapped the load that this attempt has just finished for a process that was killed */
    private void start(@Nullable LoadRecord swapped) {
        LoadRecord named = history.named();
        if (named != null && !history.wasAppendedBy(named) && !isSame(named, swapped)) {
            standing.alreadyLoaded(
                    "The load with this --load-id was done on " + named.started() + ". --again loads it once more.");
            return;
        }
        Cargo cargo = Cargo.of(run, site, writing.create() && writing.mode().inserts());
        if (run.terms() == ClusterLoad.Terms.NEW_TABLE_ONLY && !cargo.isNew() && standing.loadId() == null) {
            standing.alreadyLoaded("Another load has made the table meanwhile.");
            return;
        }
        cargo.requireNeededColumns();
        Map<Integer, LoadRecord> appended = named != null ? history.stillThere(cargo) : history.appended(cargo);
        warnOfOtherNames(appended);
        if (appended.size() == run.files().size()) {
            LoadRecord latest = Collections.max(appended.values(), Comparator.comparing(LoadRecord::started));
            if (isSame(latest, swapped)) {
                adopt(latest, cargo);
            } else {
                standing.alreadyLoaded("This input was loaded on " + latest.started()
                        + ", and its rows are still in the table. --again loads it once more.");
            }
        } else if (swapped != null && isThisCommand(swapped, cargo)) {
            adopt(swapped, cargo);
        } else {
            if (!appended.isEmpty()) {
                standing.note(appended.size() + " of the " + run.files().size()
                        + " files were loaded before and are skipped; --again loads them once more.");
            }
            load(cargo.with(cargo.input().withFiles(file -> !appended.containsKey(file))));
        }
    }

    /** Two days' files can be alike by chance, and then the user must hear that one is left out. */
    private void warnOfOtherNames(Map<Integer, LoadRecord> appended) {
        Map<String, Set<String>> tracesByLoad = new HashMap<>();
        appended.values().forEach(load -> tracesByLoad.computeIfAbsent(load.id(), id -> Set.copyOf(load.traces())));
        List<Integer> renamed = appended.entrySet().stream()
                .filter(file -> !requireNonNull(tracesByLoad.get(file.getValue().id()))
                        .contains(Traces.of(run.files().get(file.getKey()))))
                .map(Map.Entry::getKey)
                .toList();
        if (!renamed.isEmpty()) {
            String sentence = run.files().get(renamed.get(0)).name()
                    + " is skipped, because it has the same content as a file that was loaded before ("
                    + requireNonNull(appended.get(renamed.get(0))).input() + ")."
                    + (renamed.size() > 1 ? " So are " + (renamed.size() - 1) + " more files." : "")
                    + " --again loads it all the same.";
            standing.note(sentence);
            run.listener().warn(sentence);
        }
    }

    private static boolean isSame(LoadRecord load, @Nullable LoadRecord other) {
        return other != null && other.id().equals(load.id());
    }

    /** For the commands that would otherwise run again. A plain append has been looked for row by row. */
    private boolean isThisCommand(LoadRecord swapped, Cargo cargo) {
        return (writing.mode() != Mode.APPEND || writing.again())
                && !cargo.isNew()
                && new JobIdentity(run.job()).hasSeal(swapped.seal(), run.files())
                && site.catalog().countRows(run.table())
                        == site.ledger().progress(swapped.id()).counts().inserted();
    }

    private void adopt(LoadRecord swapped, Cargo cargo) {
        standing.note("Carried on from an earlier start, which had written every row.");
        standing.adopted(swapped.id());
        keepRejectsOf(swapped, finishedAs(swapped), cargo);
    }

    private Counts finishedAs(LoadRecord finished) {
        Counts counts = site.ledger().progress(finished.id()).counts();
        standing.holds(counts, finished.removed());
        standing.is(Aftermath.State.FINISHED);
        return counts;
    }

    private void keepRejectsOf(LoadRecord load, Counts counts, Cargo cargo) {
        RejectLog log = new RejectLog(
                Path.of(load.rejectsFolder()), load.id(), cargo.input().sources());
        if (counts.rejected() == 0) {
            // It holds only those of a chunk that never committed, and this run may choose another folder.
            log.discard();
        } else {
            log.resume(counts.rejected());
            standing.rejections()
                    .keepIn(log, Notes.rejectOptions(cargo, run.job().values()));
        }
    }

    private void load(Cargo fresh) {
        LoadRecord unfinished = history.unfinished(fresh);
        CommittedRanges progress =
                unfinished == null ? CommittedRanges.NONE : site.ledger().progress(unfinished.id());
        Cargo cargo = unfinished == null ? fresh : Resumption.asOf(unfinished, progress, fresh);
        Resumption resumption = unfinished == null ? null : new Resumption(run, site, cargo, unfinished, progress);
        if (resumption != null) {
            standing.reached(progress.counts().read());
            if (!resumption.load().route().workTable()) {
                standing.holds(progress.counts(), resumption.load().removed());
            }
            // A refusal may discard the rejects of a load that does not show, but this one's work table still stands.
            if (!resumption.load().route().workTable() || progress.counts().rejected() == 0) {
                keepRejectsOf(resumption.load(), progress.counts(), cargo);
            }
            resumption.requireSameSetting();
        }
        Plan plan = Planner.plan(new Scout(run, site, cargo).situation(unfinished == null ? null : unfinished.route()));
        standing.planned(plan, cargo.input());
        if (resumption != null) {
            resumption.requireSameWay(plan);
        }
        Checked checked = check(cargo, plan);
        if (resumption != null) {
            progress = resumption.requireSameRows(checked);
        }
        if (!progress.isEmpty()) {
            standing.note("Carried on from an earlier start, which had done "
                    + progress.counts().read() + " rows.");
        }
        if (unfinished == null || !unfinished.route().workTable()) {
            new Tidying(site).forgetWork();
        }
        if (cargo.table().transactional()) {
            new Tidying(site).forgetIdleBut(unfinished);
        }
        // Rows that an earlier attempt sorted name their shapes by that attempt's numbers.
        new Delivery(run, site, standing, checked.cargo(), plan).deliver(checked, unfinished, progress);
    }

    private Checked check(Cargo cargo, Plan plan) {
        CheckedClusterRows manifest = run.manifest(cargo, site.session());
        Checked checked = run.checked(
                List.of(
                        cargo.meaning(run.job()),
                        cargo.table(),
                        cargo.isNew(),
                        cargo.input().files(),
                        cargo.input().now(),
                        plan.sortKey(),
                        plan.checksFirst(),
                        run.surveysAll()),
                madeFrom -> {
                    Checked rows = new Checked(run, cargo, site.session().flavor(), madeFrom);
                    if (manifest != null) {
                        return rows.adopt(manifest, plan.sortKey(), writing.maxRejects());
                    }
                    boolean readsAhead = plan.checksFirst() || !plan.sortKey().isEmpty();
                    return readsAhead ? rows.check(plan.sortKey(), writing.maxRejects()) : rows;
                });
        if (!plan.sortKey().isEmpty()
                && !(checked.hasOneShape() && (checked.tally().keysExact() || plan.mayHope()))) {
            throw ReplanReason.ORDER_MATTERS.exception();
        }
        return checked;
    }
}
