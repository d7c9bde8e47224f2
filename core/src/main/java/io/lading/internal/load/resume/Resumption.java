package io.lading.internal.load.resume;

import static java.util.Objects.requireNonNull;

import io.lading.Counts;
import io.lading.LadingException;
import io.lading.Mode;
import io.lading.Step;
import io.lading.internal.job.AftermathException;
import io.lading.internal.job.ReplanReason;
import io.lading.internal.job.WriteSettings;
import io.lading.internal.ledger.CommittedRanges;
import io.lading.internal.ledger.CommittedRowsCheck;
import io.lading.internal.ledger.LoadRecord;
import io.lading.internal.load.plan.Plan;
import io.lading.internal.load.prepare.Cargo;
import io.lading.internal.load.prepare.Checked;
import io.lading.internal.load.prepare.Run;
import io.lading.internal.load.prepare.Site;
import io.lading.internal.rejects.RejectLog;
import io.lading.internal.row.MappedInput;
import io.lading.internal.row.StepProgress;
import io.lading.internal.write.table.WorkTable;
import java.nio.file.Path;
import java.util.List;

/** Decides whether an unfinished load can be carried on: what it committed must be unchanged, and still there. */
public record Resumption(Run run, Site site, Cargo cargo, LoadRecord load, CommittedRanges progress) {
    /** The unfinished load has been forgotten, and this one must be planned afresh. */
    public static final class StartOver extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    /**
     * The input as the load had it: at its time, and with files that it has gained since after its own. A load that
     * can simply be repeated keeps the input's order, since that decides which row wins.
     */
    public static Cargo asOf(LoadRecord load, CommittedRanges progress, Cargo fresh) {
        MappedInput input = fresh.input().at(load.started());
        boolean keepsItsOrder = !load.route().workTable()
                && !progress.isEmpty()
                && (load.route().mode() == Mode.APPEND || fresh.rowKey().isEmpty());
        return fresh.with(keepsItsOrder ? Traces.inOrderOf(load, input) : input);
    }

    /** The checks that need no rows. */
    public void requireSameSetting() {
        boolean inPlace = !load.route().workTable();
        boolean wroteRows = progress.counts().inserted() + progress.counts().updated() > 0;
        if (inPlace
                && (cargo.isNew()
                        || (wroteRows
                                && load.route().mode().inserts()
                                && site.catalog().isEmpty(run.table())))) {
            throw startOver();
        }
        if (!progress.namesItsRows()) {
            throw startOver();
        }
        if (!load.meaning().equals(cargo.meaning(run.job()))) {
            if (!run.surveysAll()) {
                // The load may have found fields that a sample of the input does not show.
                throw ReplanReason.NEEDS_FULL_SCAN.exception();
            }
            if (cargo.wasInUtc(load.meaning(), run.job())) {
                throw changed(
                        "Its times, defaults and triggers were in UTC, and would now be in the server's time zone");
            }
            throw changed("The table's definition, or an option that changes what the rows mean, is not what it was");
        }
    }

    public void requireSameWay(Plan plan) {
        LoadRecord.Route route = load.route();
        if (route.workTable() != (plan.strategy() == Plan.Strategy.WORK_TABLE)
                || !route.sortKey().equals(plan.sortKey())
                || (route.uniqueIndexWaits() && !plan.mayHope())) {
            throw changed("The rows can no longer go in the order in which they went");
        }
    }

    /** Returns the progress to carry on from. */
    public CommittedRanges requireSameRows(Checked checked) {
        CommittedRanges confirmed = progress.isEmpty()
                ? progress
                : new CommittedRowsCheck(
                                checked::open, StepProgress.start(run.listener(), Step.CHECKING_COMMITTED_ROWS))
                        .confirm(progress);
        if (confirmed == null) {
            throw hasGainedFiles() && canSimplyRepeat()
                    ? startOver()
                    : changed("The input's rows up to there are not what they were");
        }
        if (load.route().workTable()) {
            requireWholeWorkTable();
        } else if (!cargo.table().transactional() && load.rowsBefore() >= 0) {
            requireNoHalfChunk();
        } else if (!progress.isEmpty()
                && run.job().sqoop().procedure() == null
                && !load.run().equals(run.id())) {
            // After a mere reconnect, the check at the end of the load covers the earlier rows too.
            requireRowsStillThere(confirmed);
        }
        return confirmed;
    }

    private boolean hasGainedFiles() {
        return cargo.input().sources().size() > load.traces().size() - 1;
    }

    private void requireWholeWorkTable() {
        WorkTable work = site.workTable();
        // With no progress, the record may be from before the work table was fully set up.
        if (progress.isEmpty()
                || !work.exists()
                || site.catalog().countRows(work.name()) != progress.counts().inserted()) {
            throw startOver();
        }
    }

    private void requireNoHalfChunk() {
        long surplus = site.catalog().countRows(run.table())
                - (load.rowsBefore() - load.removed() + progress.counts().inserted());
        if (surplus != 0) {
            throw load.route().mode() == Mode.OVERWRITE
                    ? startOver()
                    : refusal("The table's engine cannot roll back, and it has " + Math.abs(surplus)
                            + (surplus > 0 ? " more" : " fewer")
                            + " rows than that accounts for, as when a chunk is cut off");
        }
    }

    private void requireRowsStillThere(CommittedRanges confirmed) {
        RowSearch search = new RowSearch(site.session(), cargo);
        RowSearch.Result rows = search.run(
                run.comparison(
                        site.session(), cargo.encoding().sortedBy(load.route().sortKey())),
                row -> confirmed.rangeOf(row) != null);
        RowSearch.Count count = rows.total();
        Counts done = progress.counts();
        long refusedByServer = done.rejected() - rows.unreadable();
        if (load.route().mode() != Mode.APPEND && search.hasKey()) {
            long undone = search.lost(count, done, refusedByServer) + search.reverted(count, refusedByServer);
            if (undone > 0) {
                // An update or a delete adds no row, so it can be repeated whatever its keys are.
                throw canSimplyRepeat() || !load.route().mode().inserts() ? startOver() : notAsTheyWere(undone);
            }
        } else if (load.route().mode().inserts()) {
            switch (AppendedRows.judge(
                    search, count, load, progress, true, () -> site.catalog().countRows(run.table()))) {
                case THERE -> {}
                case GONE -> throw startOver();
                case UNCLEAR -> throw notAsTheyWere(count.all() - count.same());
            }
        }
    }

    private RuntimeException notAsTheyWere(long rows) {
        return refusal(rows + " of them are no longer in the table as they were");
    }

    private boolean canSimplyRepeat() {
        List<String> key = cargo.rowKey();
        return load.route().mode() != Mode.APPEND
                && !key.isEmpty()
                && key.stream()
                        .noneMatch(name ->
                                requireNonNull(cargo.table().column(name)).nullable())
                && cargo.encoding().shapes().all().stream()
                        .allMatch(shape -> shape.codecs().isEmpty() || shape.has(key));
    }

    /** Starting over is harmless if nothing of the load shows. */
    private RuntimeException changed(String what) {
        boolean untouched = progress.isEmpty()
                && (cargo.table().transactional() || site.catalog().countRows(run.table()) == load.rowsBefore());
        boolean nothingShows = load.route().workTable() || untouched;
        return nothingShows ? startOver() : refusal(what);
    }

    private RuntimeException refusal(String what) {
        if (run.job().writing().repeat() == WriteSettings.Repeat.ALWAYS) {
            return startOver();
        }
        Counts counts = progress.counts();
        return new AftermathException(
                LadingException.Kind.REFUSED,
                "A load of " + load.input() + " (--mode " + load.route().mode().word() + ", begun "
                        + load.started() + ") stopped with " + counts.read() + " rows done in table " + run.table()
                        + ": "
                        + counts.inserted() + " inserted, " + counts.updated() + " updated, " + counts.deleted()
                        + " deleted. " + what
                        + ", so it cannot carry on. Put things back as they were and run it again, or use --again to start from the"
                        + " first row, which in --mode append adds those rows once more unless you remove them first."
                        + (load.route().mode() == Mode.APPEND && !cargo.rowKey().isEmpty()
                                ? " --mode ignore --again adds only the rows whose keys are missing."
                                : ""),
                null);
    }

    private StartOver startOver() {
        if (load.route().workTable()) {
            site.workTable().drop();
        }
        site.ledger().forget(load.id());
        if (load.route().workTable() || progress.isEmpty()) {
            new RejectLog(
                            Path.of(load.rejectsFolder()),
                            load.id(),
                            cargo.input().sources())
                    .discard();
        }
        return new StartOver();
    }
}
