package io.lading.internal.verify;

import io.lading.ProgressListener;
import io.lading.Step;
import io.lading.internal.job.WorkerPool;
import io.lading.internal.row.Row;
import io.lading.internal.row.RowEncoding;
import io.lading.internal.row.RowStream;
import io.lading.internal.row.StepProgress;
import io.lading.internal.row.sort.Sorter;
import io.lading.internal.server.Session;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Sorts both sides, and walks them together. */
public final class Comparison {
    /** Up to here, looking keys up is surely cheap, however large the table. */
    private static final long MOST_LOOKUPS = 200_000;

    /** Through an index on a prefix that many rows share, each query can read the whole table. */
    private static final long MOST_PREFIX_LOOKUPS = 2000;

    private final Session session;
    private final RowEncoding encoding;
    private final Supplier<RowStream> inputRows;
    private final Supplier<Sorter> sorters;
    private final ProgressListener listener;

    /** @param sorters two are in use at once, and a third if some rows lack the key */
    public Comparison(
            Session session,
            RowEncoding encoding,
            WorkerPool workers,
            Supplier<Sorter> sorters,
            ProgressListener listener) {
        this(session, encoding, () -> encoding.open(workers), sorters, listener);
    }

    private Comparison(
            Session session,
            RowEncoding encoding,
            Supplier<RowStream> inputRows,
            Supplier<Sorter> sorters,
            ProgressListener listener) {
        this.session = session;
        this.encoding = encoding;
        this.inputRows = inputRows;
        this.sorters = sorters;
        this.listener = listener;
    }

    /** The same for a few of the input's rows that are at hand, which is too quick to report on. */
    public Comparison of(Supplier<RowStream> rows) {
        return new Comparison(session, encoding, rows, sorters, ProgressListener.NONE);
    }

    /** Compares those of the input's rows that are {@code wanted}. */
    public void run(CompareRequest question, Predicate<Row> wanted, DiffListener findings) {
        compare(question, wanted, findings, null, true);
    }

    /**
     * Rows that have neither a key nor every column are paired afterwards, by the columns that they all have, with the
     * table's rows that are left.
     *
     * @param left stands for the table, if only some of its rows are still to be paired
     */
    private void compare(
            CompareRequest question,
            Predicate<Row> wanted,
            DiffListener findings,
            @Nullable Sorter left,
            boolean isFirstPass) {
        JoinKey pairing = new JoinKey(session, question, encoding.shapes());
        boolean keyed = !question.key().isEmpty();
        try (Sorter unpaired = sorters.get()) {
            Set<String> lacking;
            try (Sorter ours = sorters.get();
                    Sorter theirs = sorters.get()) {
                InputSide input = new InputSide(session, pairing, encoding.shapes(), ours);
                read(input, wanted, isFirstPass ? findings : new DiffListener() {});
                lacking = input.lacking();
                if (keyed || lacking.isEmpty()) {
                    TableSide table = new TableSide(session, pairing, question, encoding, theirs);
                    StepProgress meter = StepProgress.start(listener, Step.READING_TABLE);
                    if (left != null) {
                        table.readFrom(left.sorted(), meter);
                    } else if (suitsLookups(question, input)) {
                        table.readMatching(ours.sorted(), meter);
                    } else {
                        table.readAll(meter, input.rows());
                    }

                    Consumer<Row> extras = question.wantsExtras() ? findings::extra : row -> {};
                    new MergeJoin(
                                    question,
                                    pairing,
                                    ours.sorted(),
                                    theirs.sorted(),
                                    findings,
                                    lacking.isEmpty() ? extras : unpaired::add)
                            .run(StepProgress.start(listener, Step.COMPARING));
                }
            }
            if (!lacking.isEmpty()) {
                Predicate<Row> waiting = row ->
                        row.shape() != Row.REJECTED && !pairing.lacking(row).isEmpty();
                compare(
                        question.withoutKeyOr(lacking),
                        keyed ? wanted.and(waiting) : wanted,
                        findings,
                        keyed ? unpaired : left,
                        false);
            }
        }
    }

    private void read(InputSide input, Predicate<Row> wanted, DiffListener findings) {
        long rows = StepProgress.start(listener, Step.READING_INPUT).drain(inputRows.get(), row -> {
            if (!wanted.test(row)) {
                return;
            }
            if (row.shape() == Row.REJECTED) {
                findings.unreadable(row);
            } else {
                input.add(row);
            }
        });
        input.flush();
        findings.read(rows);
    }

    private static boolean suitsLookups(CompareRequest question, InputSide input) {
        return !question.wantsExtras()
                && input.allKeyed()
                && input.lacking().isEmpty()
                && input.rows() <= MOST_LOOKUPS
                && question.key().stream().noneMatch(question.table().expressions()::isGenerated)
                && question.table().indexes().stream()
                        .filter(index -> index.exact() || index.unique() || input.rows() <= MOST_PREFIX_LOOKUPS)
                        .anyMatch(index -> index.finds(question.key()));
    }
}
