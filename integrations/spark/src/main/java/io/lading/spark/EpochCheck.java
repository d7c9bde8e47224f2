package io.lading.spark;

import io.lading.Bill;
import io.lading.Counts;
import io.lading.Mode;
import io.lading.RefusedException;
import io.lading.StoppedException;
import io.lading.internal.job.Job;
import io.lading.internal.ledger.Ledger;
import io.lading.internal.ledger.LoadRecord;
import io.lading.internal.ledger.QueryProgress;
import io.lading.internal.ledger.QueryProgress.Entry;
import io.lading.internal.ledger.QueryProgress.TableState;
import io.lading.internal.server.Catalog;
import io.lading.internal.server.Grants;
import io.lading.internal.server.Procedure;
import io.lading.internal.server.ServerException;
import io.lading.internal.server.Session;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/**
 * Compares a query's checkpoint with the ledger. Spark takes an epoch for done once the sink has returned, and replays
 * only the last. But a server can lose commits in a crash or a failover, and a checkpoint can be an old copy.
 */
final class EpochCheck {
    static final String RISK = "lost-records";

    private final Job job;
    private final String table;
    private final String query;
    private final boolean allowsLoss;

    /** Where the query stood when this sink began, in case the server loses even that entry. */
    private final Entry first;

    private record Database(QueryProgress progress, Ledger ledger, Catalog catalog) {}

    EpochCheck(Job job, String query, long firstEpoch, boolean allowsLoss) {
        this.job = job;
        String procedure = job.sqoop().procedure();
        table = procedure == null ? Objects.requireNonNull(job.table()) : Procedure.tableName(procedure);
        this.query = query;
        this.allowsLoss = allowsLoss;
        first = new Entry(firstEpoch, -1, TableState.MISSING);
    }

    static String loadId(String query, long epoch) {
        return query + "/" + epoch;
    }

    /**
     * Loads an epoch unless it is in.
     *
     * @param count computes its rows and drops them, which a replay needs for the sake of the query's state
     */
    void run(long epoch, Supplier<Bill> load, LongSupplier count) {
        Entry before = ask(database -> checkedStart(database, epoch));
        if (before.nextEpoch() > epoch) {
            requireSameRows(epoch, before.nextEpoch() == epoch + 1 ? before.lastRows() : -1, count.getAsLong());
            return;
        }
        Bill bill = load.get();
        long rows = bill.status() == Bill.Status.ALREADY_LOADED
                ? count.getAsLong()
                : bill.counts().read();
        ask(database -> checkedEnd(database, epoch, bill, rows));
    }

    private Entry checkedEnd(Database database, long epoch, Bill bill, long rows) {
        LoadRecord done = database.ledger().named(loadId(query, epoch));
        // A load that connects again after a crash goes on, though earlier epochs may be gone.
        Entry stored = stored(database);
        if (stored.nextEpoch() < epoch
                && !allowsLoss
                && done != null
                && job.writing().mode() != Mode.APPEND) {
            // Its rows must be written again after theirs.
            database.ledger().forget(done.id());
        }
        requireNoneLost(stored, epoch);
        Counts counts = bill.counts();
        if (done == null && counts.inserted() + counts.updated() + counts.deleted() > 0) {
            throw new StoppedException(
                    "The server has lost the commit of epoch " + epoch + ". Start the query again.", null);
        }
        if (done != null && bill.status() == Bill.Status.ALREADY_LOADED) {
            requireSameRows(
                    epoch, database.ledger().committedRanges(done.id()).counts().read(), rows);
        }
        Entry after = new Entry(epoch + 1, rows, tableState(database));
        database.progress().write(after);
        return after;
    }

    private Entry checkedStart(Database database, long epoch) {
        Entry stored = stored(database);
        requireNoneLost(stored, epoch);
        if (stored.nextEpoch() > epoch + 1) {
            report(
                    "Table " + table + " has this query's epochs up to " + (stored.nextEpoch() - 1) + ", but its"
                            + " checkpoint is at epoch " + epoch + ": it is an old copy, or another application"
                            + " runs from a copy of it.",
                    "Use the latest checkpoint, or a new folder, which loads all rows again. To skip those epochs,"
                            + " whatever they hold now");
        }
        TableState now = tableState(database);
        Mode mode = job.writing().mode();
        // Whoever reads a log of events may well delete what they have read.
        boolean wasEmptied =
                now == TableState.EMPTY && stored.table() == TableState.FILLED && mode.inserts() && mode != Mode.APPEND;
        if (wasEmptied || (now == TableState.MISSING && stored.table() != TableState.MISSING)) {
            report(
                    "Table " + table + " was dropped or emptied after this query had written to it.",
                    "To fill it again, use a new checkpoint folder. To go on without its earlier rows");
        }
        return stored;
    }

    private Entry stored(Database database) {
        Entry stored = database.progress().read();
        if (stored == null) {
            database.progress().write(first);
        }
        return Objects.requireNonNullElse(stored, first);
    }

    private void requireNoneLost(Entry stored, long epoch) {
        long next = stored.nextEpoch();
        if (next < epoch) {
            report(
                    "Spark has committed this query's epochs up to " + (epoch - 1) + ", but table " + table
                            + " lacks those from " + next + " on: the server lost them in a crash, a failover or a"
                            + " restore.",
                    "To load them again, delete the files of the checkpoint's offsets folder above " + next
                            + ", and those of its commits folder from " + next + " on. To go on without them");
        }
    }

    private void requireSameRows(long epoch, long loaded, long rows) {
        if (loaded >= 0 && loaded != rows) {
            report(
                    "Epoch " + epoch + " had " + loaded + " rows when it was loaded into table " + table + ", and has "
                            + rows + " now: its checkpoint or its source has changed.",
                    "Restore the checkpoint, or use a new folder, which loads all rows again. To skip the epoch");
        }
    }

    private void report(String loss, String remedy) {
        if (!allowsLoss) {
            throw new RefusedException(loss + " " + remedy + ", set the option allow to " + RISK + ".");
        }
        FrameLoad.LOG.warn("{} The query goes on, as the option allow says.", loss);
    }

    private TableState tableState(Database database) {
        if (!database.catalog().exists(table)) {
            return TableState.MISSING;
        }
        return database.catalog().isEmpty(table) ? TableState.EMPTY : TableState.FILLED;
    }

    /** On a connection of its own, so that none lies idle through a load or between epochs. */
    private <T> T ask(Function<Database, T> question) {
        try (Session session = Session.open(job.target())) {
            Grants grants = Grants.read(session);
            Ledger ledger = Ledger.open(session, grants, table);
            ledger.create();
            return question.apply(new Database(
                    new QueryProgress(session, query, table),
                    ledger,
                    new Catalog(session, grants, job.sqoop().procedure())));
        } catch (ServerException e) {
            throw e.explained();
        }
    }
}
