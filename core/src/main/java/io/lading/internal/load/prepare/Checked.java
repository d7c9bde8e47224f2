package io.lading.internal.load.prepare;

import io.lading.Reject;
import io.lading.Step;
import io.lading.internal.cluster.CheckedClusterRows;
import io.lading.internal.job.RowLimit;
import io.lading.internal.rejects.RejectLog;
import io.lading.internal.rejects.RejectedRow;
import io.lading.internal.rejects.TooManyRejects;
import io.lading.internal.row.EncodedRows;
import io.lading.internal.row.PassCounts;
import io.lading.internal.row.Row;
import io.lading.internal.row.RowStream;
import io.lading.internal.row.StepProgress;
import io.lading.internal.row.TypeInference;
import io.lading.internal.row.sort.Sorter;
import io.lading.internal.server.ServerFlavor;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The rows on their way to the writer: after a pass that checked or sorted them, or straight from the input. */
public final class Checked implements AutoCloseable {
    /** After the budget is spent, so many more rows are read, to show the user more than one fault. */
    private static final int EXTRA_ROWS = 20_000;

    private static final int MOST_KEPT_REJECTS = 1000;

    private final Run run;
    private final Cargo cargo;
    private final ServerFlavor flavor;
    private final List<Object> madeFrom;
    private final List<RejectedRow> rejects = new ArrayList<>();
    private final BitSet shapesSeen = new BitSet();
    private @Nullable Sorter sorter;
    private @Nullable CheckedClusterRows manifest;
    private boolean sorts;
    private PassCounts tally = new PassCounts();
    private boolean counted;
    private long rows;
    private long badRows;

    public Checked(Run run, Cargo cargo, ServerFlavor flavor, List<Object> madeFrom) {
        this.run = run;
        this.cargo = cargo;
        this.flavor = flavor;
        this.madeFrom = madeFrom;
    }

    /**
     * Reads the whole input, and keeps it in key order if a key is given.
     *
     * @throws TooManyRejects if its bad rows are more than the budget
     */
    public Checked check(List<String> sortKey, RowLimit budget) {
        new SortingRoom(run, cargo).requireForSorting(sortKey);
        Sorter into = sortKey.isEmpty() ? null : run.sorter(1);
        sorter = into;
        boolean passed = false;
        try {
            long mostBad = budget.isShare() ? Long.MAX_VALUE : budget.rows();
            AtomicLong lastRow = new AtomicLong(Long.MAX_VALUE);
            StepProgress.start(run.listener(), into == null ? Step.CHECKING : Step.CHECKING_AND_SORTING)
                    .drain(read(sortKey), row -> {
                        count(row);
                        if (badRows > mostBad) {
                            if (rows >= lastRow.updateAndGet(last -> Math.min(last, rows + EXTRA_ROWS))) {
                                throw tooMany();
                            }
                        } else if (into != null) {
                            into.add(row);
                        }
                    });
            if (badRows > budget.allowedOf(rows)) {
                throw tooMany();
            }
            counted = true;
            passed = true;
            return this;
        } finally {
            if (!passed) {
                close();
            }
        }
    }

    /** The same for rows that a cluster has checked, and still has. */
    public Checked adopt(CheckedClusterRows checked, List<String> sortKey, RowLimit budget) {
        manifest = checked;
        sorts = !sortKey.isEmpty();
        try (RowStream bad = checked.fetchRejects(cargo.encoding())) {
            for (Row row = bad.next(); row != null && badRows < MOST_KEPT_REJECTS; row = bad.next()) {
                count(row);
            }
        }
        rows = checked.rows();
        badRows = checked.badRows();
        tally = checked.tally();
        shapesSeen.or(checked.shapes(cargo.encoding()));
        if (badRows > budget.allowedOf(rows)) {
            throw tooMany();
        }
        counted = true;
        return this;
    }

    /** Brings a cluster's rows here, so that nothing that befalls it can stop them half written. */
    public void gather() {
        if (manifest != null && sorter == null) {
            Sorter into = run.sorter(1);
            try {
                StepProgress.start(run.listener(), Step.GATHERING_ROWS)
                        .drain(manifest.fetch(cargo.encoding(), sorts), into::add);
                sorter = into;
            } finally {
                if (sorter == null) {
                    into.close();
                }
            }
        }
    }

    @Nullable
    public CheckedClusterRows manifest() {
        return manifest;
    }

    private void count(Row row) {
        rows++;
        if (row.shape() != Row.REJECTED) {
            shapesSeen.set(row.shape());
        } else if (badRows++ < MOST_KEPT_REJECTS) {
            rejects.add(RejectedRow.of(row, cargo.input()::fileName));
        }
    }

    private TooManyRejects tooMany() {
        return new TooManyRejects(rejects, badRows);
    }

    /** The rows in writing order. */
    public RowStream open() {
        gather();
        return sorter != null ? sorter.sorted() : read(List.of());
    }

    private RowStream read(List<String> sortKey) {
        TypeInference surveyor =
                cargo.sampled() ? new TypeInference(cargo.input(), run.job().values()) : null;
        EncodedRows encoded =
                cargo.encoding().sortedBy(sortKey).watchedBy(surveyor).open(run.workers());
        tally = encoded.tally();
        return surveyor == null ? encoded : new SampleGuard(encoded, surveyor, run, cargo, flavor);
    }

    List<Object> madeFrom() {
        return madeFrom;
    }

    public Cargo cargo() {
        return cargo;
    }

    /** Whether the counts below are known. */
    public boolean isCounted() {
        return counted;
    }

    public long rows() {
        return rows;
    }

    public long badRows() {
        return badRows;
    }

    public List<Reject> firstRejects() {
        return rejects.stream().limit(RejectLog.SHOWN).map(RejectedRow::reject).toList();
    }

    /** Sorting would scatter rows that differ in shape, each into a statement of its own. */
    public boolean hasOneShape() {
        return shapesSeen.cardinality() <= 1
                && shapesSeen.stream()
                        .allMatch(shape -> cargo.encoding()
                                .shapes()
                                .get(shape)
                                .has(cargo.input().columns()));
    }

    /** That of the latest pass. */
    public PassCounts tally() {
        return tally;
    }

    @Override
    public void close() {
        if (sorter != null) {
            sorter.close();
        }
    }
}
