package io.lading.internal.resume;

import io.lading.Counts;
import io.lading.LadingException;
import io.lading.Mode;
import io.lading.internal.job.AftermathException;
import io.lading.internal.plan.Rule;
import io.lading.internal.row.Row;
import io.lading.internal.row.RowSample;
import io.lading.internal.run.Cargo;
import io.lading.internal.run.Run;
import io.lading.internal.run.Site;
import io.lading.internal.server.Procedure;
import io.lading.internal.server.Sql;
import io.lading.internal.server.Table;
import java.util.function.Predicate;

/**
 * Before a load that committed chunk by chunk reports success, checks that nobody emptied or restored the table
 * meanwhile. A sample of the rows is looked up, or the table's rows are counted, at a cost that follows the load's size
 * and not the table's. Only if that raises a doubt is every row looked for.
 */
public final class WrittenRowsCheck {
    /** A table is counted up to the load's own size, but at least this far. */
    private static final long LEAST_COUNTED_ROWS = 100_000;

    /** Others may edit any row, but a restored backup undoes all the first ones. */
    private static final int FIRST_SAMPLED_ROWS = 32;

    /** By this much, chance may raise a sample's share of rows that are missing for a known reason. */
    private static final double SAMPLING_MARGIN = 0.1;

    private final Run run;
    private final Site site;
    private final Cargo cargo;
    private final RowSearch search;
    private final boolean looksUp;
    private final long insertedBefore;
    private final long rowsBefore;

    /**
     * Call it before the first chunk.
     *
     * @param before what earlier attempts committed
     */
    public WrittenRowsCheck(Run run, Site site, Cargo cargo, long inputRows, Counts before) {
        this.run = run;
        this.site = site;
        this.cargo = cargo;
        search = new RowSearch(site.session(), cargo);
        looksUp = search.provesAbsence() && search.usesIndex();
        insertedBefore = before.inserted();
        rowsBefore = looksUp || !keepsRows() ? 0 : countUpTo(Math.max(LEAST_COUNTED_ROWS, inputRows));
    }

    /** A view may not show the rows that go through it, and a procedure or BLACKHOLE has none to show. */
    private boolean keepsRows() {
        Table table = cargo.table();
        return Procedure.behind(table) == null
                && !table.definition().isView()
                && !table.definition().sql().contains(" ENGINE=BLACKHOLE");
    }

    public void require(RowSample sample, Counts done) {
        long refusedByServer = done.rejected() - sample.unreadableRows();
        long undone = !keepsRows() ? 0 : looksUp ? bySample(sample, done, refusedByServer) : byCount(done);
        if (undone > 0) {
            throw failure(undone, done);
        }
    }

    private long bySample(RowSample sample, Counts done, long refusedByServer) {
        RowSearch.Count count = searchSample(sample, row -> true);
        boolean deletes = cargo.rule().onMatch() == Rule.Effect.DELETE;
        long explained = deletes ? 0 : search.explainedMissing(done, refusedByServer);
        double allowedShare = explained == 0 ? 0 : (double) explained / done.read() + SAMPLING_MARGIN;
        boolean doubtsPresence = !deletes && count.missing() > allowedShare * count.all();
        boolean doubtsValues = (deletes ? count.found() : search.reverted(count, 0)) > 0 && firstRowsAreUndone(sample);
        if (!doubtsPresence && !doubtsValues) {
            return 0;
        }
        RowSearch.Count all = searchAll();
        return search.lost(all, done, refusedByServer) + (doubtsValues ? search.reverted(all, refusedByServer) : 0);
    }

    private boolean firstRowsAreUndone(RowSample sample) {
        int[] seen = {0};
        RowSearch.Count first = searchSample(sample, row -> seen[0]++ < FIRST_SAMPLED_ROWS);
        long undone = cargo.rule().onMatch() == Rule.Effect.DELETE ? first.found() : first.different();
        return 2 * undone >= first.all();
    }

    private RowSearch.Count searchSample(RowSample sample, Predicate<Row> wanted) {
        return search.run(
                        run.comparison(site.session(), cargo.encoding()).of(sample::open),
                        search.hasWholeKey().and(wanted))
                .total();
    }

    private long byCount(Counts done) {
        long expected = rowsBefore + done.inserted() - insertedBefore;
        long rows = cargo.rule().onMatch() == Rule.Effect.DELETE
                ? expected
                : countUpTo(Math.max(expected, done.inserted()));
        if (rows >= expected && rows >= done.inserted()) {
            return 0;
        }
        if (!search.provesAbsence()) {
            // Others may have removed older rows, and REPLACE can take two rows out for one.
            return cargo.rule().onMatch() == Rule.Effect.REPLACE ? 0 : Math.max(0, done.inserted() - rows);
        }
        RowSearch.Result all = search.run(run.comparison(site.session(), cargo.encoding()), row -> true);
        return search.lost(all.total(), done, done.rejected() - all.unreadable());
    }

    private RowSearch.Count searchAll() {
        return search.run(run.comparison(site.session(), cargo.encoding()), row -> true)
                .total();
    }

    private long countUpTo(long most) {
        return site.session()
                .number("SELECT COUNT(*) FROM (SELECT 1 FROM " + Sql.quote(run.table()) + " LIMIT " + most
                        + ") AS counted");
    }

    private LadingException failure(long undone, Counts done) {
        boolean appends = run.job().writing().mode() == Mode.APPEND;
        String remedy = cargo.rowKey().isEmpty()
                ? "Remove the load's other rows too, and run the same command again."
                : appends
                        ? "--mode ignore --again adds the rows whose keys are missing."
                        : "Run the same command again.";
        return new AftermathException(
                LadingException.Kind.REFUSED,
                "The load wrote all its " + done.read() + " rows, but " + undone + " of them are no longer in table "
                        + run.table() + " as it left them: someone emptied, restored or changed the table meanwhile. "
                        + remedy + " If others are meant to take rows as they arrive, load with --atomic.",
                null);
    }
}
