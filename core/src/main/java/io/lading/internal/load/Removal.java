package io.lading.internal.load;

import static io.lading.internal.server.Sql.quote;
import static java.util.stream.Collectors.joining;

import io.lading.Counts;
import io.lading.Mode;
import io.lading.RefusedException;
import io.lading.Reject;
import io.lading.Step;
import io.lading.internal.job.RowLimit;
import io.lading.internal.job.WriteSettings;
import io.lading.internal.load.plan.Plan;
import io.lading.internal.load.prepare.Cargo;
import io.lading.internal.load.prepare.Checked;
import io.lading.internal.load.prepare.Run;
import io.lading.internal.load.prepare.Site;
import io.lading.internal.rejects.RejectLog;
import io.lading.internal.row.Row;
import io.lading.internal.row.RowEncoding;
import io.lading.internal.row.RowStream;
import io.lading.internal.row.sort.Sorter;
import io.lading.internal.server.ForeignKey;
import io.lading.internal.server.Session;
import io.lading.internal.verify.CompareRequest;
import io.lading.internal.verify.DiffListener;
import io.lading.internal.verify.KeyBatches;
import io.lading.internal.verify.NullKeyFilter;
import io.lading.internal.write.Throttle;
import io.lading.spi.InputFile;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.stream.Stream;

/** Takes out of the table what {@code sync} and {@code overwrite} leave no place for, once that is seen to be safe. */
final class Removal implements AutoCloseable {
    private static final int KEYS_PER_STATEMENT = 1000;

    private final Run run;
    private final Site site;
    private final Cargo cargo;
    private final Plan plan;
    private final Session session;
    private final String table;
    private final Sorter absent;
    private final CascadeCheck cascades;
    private final DuplicateKeyCheck duplicates;
    private long absentRows;
    private boolean anyLeaves;
    private boolean keysRepeat;
    private boolean keysChecked;

    Removal(Run run, Site site, Cargo cargo, Plan plan) {
        this.run = run;
        this.site = site;
        this.cargo = cargo;
        this.plan = plan;
        session = site.session();
        table = quote(run.table()) + " AS t";
        absent = run.sorter(Run.COMPARISON_SORTERS);
        cascades = new CascadeCheck(site, cargo.table(), run.job().writing());
        duplicates = new DuplicateKeyCheck(run, session, cargo);
    }

    /** Rejects are a few of a load's rows, so making a table of them would remove all the rest. */
    static void requireWholeInput(Run run) {
        WriteSettings writing = run.job().writing();
        if (writing.mode().removesOtherRows() && !writing.allowed().contains(WriteSettings.Risk.REJECTS_INPUT)) {
            run.files().stream()
                    .map(InputFile::folder)
                    .filter(Objects::nonNull)
                    .distinct()
                    .filter(RejectLog::isRejectsFolder)
                    .findFirst()
                    .ifPresent(folder -> {
                        throw new RefusedException(
                                folder + " holds a load's rejects, and --mode "
                                        + writing.mode().word()
                                        + " would remove every other row. Use --mode upsert or append, or --allow rejects-input if that is meant.");
                    });
        }
    }

    /** The checks that wait for the rows to be written, where none is visible before the load is published. */
    void requireSoundInput(Checked checked, Counts counts) {
        requireRows(counts.read() - counts.rejected());
        if (!keysChecked) {
            duplicates.afterWriting(checked, counts);
        }
    }

    private void requireRows(long accepted) {
        WriteSettings writing = run.job().writing();
        if (accepted == 0
                && writing.mode().removesOtherRows()
                && !writing.allowed().contains(WriteSettings.Risk.EMPTY_INPUT)) {
            throw new RefusedException("The input has no rows to load, so --mode "
                    + writing.mode().word() + " would only remove rows. Give --allow empty-input if that is meant.");
        }
    }

    /** Finds what is to go, and refuses if that is too much or would reach other tables. It changes nothing. */
    void prepare(Checked checked, long removedBefore) {
        prepare(checked, removedBefore, true);
    }

    /** The same for a load that is only planned. */
    void forecast(Checked checked) {
        prepare(checked, 0, false);
    }

    private void prepare(Checked checked, long removedBefore, boolean loads) {
        Mode mode = run.job().writing().mode();
        if (mode.removesOtherRows() && !cargo.isNew()) {
            findLeavingRows(checked, removedBefore);
        }
        // Finding the absent keys has shown whether any repeats. Otherwise writing will, but too late for chunks.
        keysChecked = isByKey() || plan.strategy() == Plan.Strategy.CHUNKS || !loads;
        if (keysChecked && (keysRepeat || !isByKey() || cargo.isNew())) {
            duplicates.check(checked);
        }
        if (!cargo.isNew() && (anyLeaves || mode == Mode.DELETE || mode == Mode.REPLACE)) {
            cascades.requireNoneHidden(loads);
        }
    }

    private void findLeavingRows(Checked checked, long removedBefore) {
        WriteSettings writing = run.job().writing();
        if (checked.isCounted()) {
            requireRows(checked.rows() - checked.badRows());
        }
        boolean limited = !writing.maxRemoved().equals(RowLimit.ALL);
        boolean keyed = !cargo.rule().key().isEmpty();
        if (isByKey() || (limited && keyed)) {
            findAbsentKeys(isByKey() || checked.badRows() == 0);
        }
        if (limited) {
            long held = session.number("SELECT COUNT(*) FROM " + table + " WHERE " + slice());
            long leaving =
                    keyed ? absentRows + removedBefore : Math.max(0, held - (checked.rows() - checked.badRows()));
            long allowed = writing.maxRemoved().allowedOf(held + removedBefore);
            if (leaving > allowed) {
                throw new RefusedException("The input lacks " + leaving + " of the " + (held + removedBefore)
                        + " rows that it would replace, and --max-removed allows " + allowed + ".");
            }
        }
        anyLeaves |= plan.removal() == Plan.Removal.EVERYTHING_FIRST;
        if (!cargo.table().children().isEmpty()) {
            eachBatch(batchKeys(), cascades::requireNoChildren);
        }
    }

    private boolean isByKey() {
        return plan.removal() == Plan.Removal.ABSENT_KEYS_FIRST || plan.removal() == Plan.Removal.ABSENT_KEYS_LAST;
    }

    /** @param keysOnly whether a row that is rejected for another value than its key keeps its place in the table */
    private void findAbsentKeys(boolean keysOnly) {
        List<String> key = cargo.rule().key();
        boolean overwrites = run.job().writing().mode() == Mode.OVERWRITE;
        List<String> inputs = cargo.rule().keyInputs(cargo.table());
        RowEncoding keys = keysOnly
                ? cargo.encoding().of(cargo.input().withFeeds(feed -> inputs.contains(feed.column())))
                : cargo.encoding();
        List<String> columns =
                Stream.concat(key.stream(), inputs.stream()).distinct().toList();
        CompareRequest question =
                new CompareRequest(cargo.table(), key, columns, CompareRequest.Winner.LAST, true, null);
        run.comparison(session, keys)
                .run(question, new NullKeyFilter(cargo.table(), key, keys.shapes()), new DiffListener() {
                    @Override
                    public void superseded(Row input, boolean keyIsInTable) {
                        keysRepeat = true;
                    }

                    @Override
                    public void repeated(Row stored) {
                        // The table is to have one row for the key, so all go, and the input's is inserted.
                        if (overwrites) {
                            anyLeaves |= isByKey();
                            absent.add(stored);
                        }
                    }

                    @Override
                    public void unreadable(Row input) {
                        if (isByKey()) {
                            Reject reject = input.reject(cargo.input().fileName(input.file()));
                            throw new RefusedException(reject.source() + ", line " + reject.line()
                                    + ": the row's key cannot be read. " + reject.reason()
                                    + " Its row in the table would look absent, so nothing is removed. Fix the line.");
                        }
                    }

                    @Override
                    public void extra(Row stored) {
                        absentRows++;
                        anyLeaves |= isByKey();
                        absent.add(stored);
                    }
                });
    }

    /** Hands out conditions that together take in every row that is to go. */
    private void eachBatch(int size, Consumer<String> action) {
        if (!isByKey()) {
            action.accept(slice());
            return;
        }
        try (RowStream rows = absent.sorted()) {
            new KeyBatches(session, cargo.rule().key(), cargo.encoding().shapes(), size)
                    .each(rows, keys -> action.accept(slice() + " AND " + keys));
        }
    }

    /** Without an index each statement reads the whole table, so it takes as many keys as fit. */
    private int batchKeys() {
        return cargo.rule().keyIsIndexed(cargo.table()) ? KEYS_PER_STATEMENT : Integer.MAX_VALUE;
    }

    private String slice() {
        return cargo.encoding().sliceCondition();
    }

    /** @param record is told how many rows went, inside the transaction that removes them */
    void execute(LongConsumer record) {
        run.listener().step(Step.REMOVING_ROWS, 0);
        // A table that refers to this one may have been made since the load began.
        List<ForeignKey> children = anyLeaves ? site.catalog().children(run.table()) : List.of();
        if (cargo.table().refersToItself()) {
            eachBatch(batchKeys(), condition -> cascades.lockAndRequireNoChildren(children, condition));
            record.accept(removeFromTree());
            return;
        }
        boolean commitsEach = plan.strategy() == Plan.Strategy.CHUNKS;
        int size = Math.min(
                plan.helperIndex() ? KEYS_PER_STATEMENT : batchKeys(),
                Throttle.chunkRows(run.job().tuning()));
        eachBatch(size, condition -> {
            if (commitsEach) {
                session.execute("START TRANSACTION");
            }
            cascades.lockAndRequireNoChildren(children, condition);
            long deleted = delete(condition);
            record.accept(deleted);
            if (commitsEach) {
                session.execute("COMMIT");
            }
            run.pace().admit((int) Math.min(size, deleted), () -> {});
        });
    }

    private long delete(String condition) {
        return session.execute("DELETE t FROM " + table + " WHERE " + condition).rows();
    }

    /** Rows that go may refer to each other, so they go leaves first; and a cascade must take no row that stays. */
    private long removeFromTree() {
        long before = site.catalog().countRows(run.table());
        long expected = countLeaving("COUNT(*)");
        String references = cargo.table().parents().stream()
                .filter(ForeignKey::circular)
                .flatMap(parent -> parent.childColumns().stream())
                .map(column -> "COUNT(t." + quote(column) + ")")
                .collect(joining(" + "));
        String countReferences = "SELECT " + references + " FROM " + table;
        long staying = session.number(countReferences) - countLeaving(references);
        AtomicLong deleted = new AtomicLong();
        long deletedBefore;
        do {
            deletedBefore = deleted.get();
            // IGNORE passes over a row that still has children.
            eachBatch(
                    batchKeys(),
                    condition ->
                            deleted.addAndGet(session.execute("DELETE IGNORE t FROM " + table + " WHERE " + condition)
                                    .rows()));
        } while (deleted.get() > deletedBefore && deleted.get() < expected);
        eachBatch(batchKeys(), this::delete);
        // A row that stays loses a reference whether the cascade deletes it or sets the reference to NULL.
        if (session.number(countReferences) < staying
                && !run.job().writing().allowed().contains(WriteSettings.Risk.CASCADE)) {
            throw new RefusedException("The removal would cascade into rows of the table that are to stay."
                    + " Give --allow cascade if that is meant.");
        }
        return before - site.catalog().countRows(run.table());
    }

    private long countLeaving(String count) {
        AtomicLong sum = new AtomicLong();
        eachBatch(
                batchKeys(),
                condition ->
                        sum.addAndGet(session.number("SELECT " + count + " FROM " + table + " WHERE " + condition)));
        return sum.get();
    }

    @Override
    public void close() {
        absent.close();
    }
}
