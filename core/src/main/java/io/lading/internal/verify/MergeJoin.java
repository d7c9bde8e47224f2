package io.lading.internal.verify;

import io.lading.internal.job.WorkerPool;
import io.lading.internal.row.Row;
import io.lading.internal.row.RowBlock;
import io.lading.internal.row.RowStream;
import io.lading.internal.row.StepProgress;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Walks two streams that are sorted by the same key. */
final class MergeJoin {
    private static final int KEYS_PER_REPORT = 4096;

    private final CompareRequest question;
    private final JoinKey pairing;
    private final RowStream inputRows;
    private final RowStream storedRows;
    private final DiffListener findings;
    private final Consumer<Row> unpaired;
    private final RowBlock held = new RowBlock(256);
    private final Row winner = new Row();
    private @Nullable Row input;
    private @Nullable Row stored;

    /** @param unpaired takes the table's rows that meet none of the input's */
    MergeJoin(
            CompareRequest question,
            JoinKey pairing,
            RowStream inputRows,
            RowStream storedRows,
            DiffListener findings,
            Consumer<Row> unpaired) {
        this.unpaired = unpaired;
        this.question = question;
        this.pairing = pairing;
        this.inputRows = inputRows;
        this.storedRows = storedRows;
        this.findings = findings;
    }

    void run(StepProgress meter) {
        input = inputRows.next();
        stored = storedRows.next();
        for (long keys = 1; input != null; keys++) {
            if (keys % KEYS_PER_REPORT == 0) {
                WorkerPool.requireRunning();
                meter.advance(inputRows.share(), keys);
            }
            boolean pairsOff = question.winner() == CompareRequest.Winner.EVERY || JoinKey.isByContent(input);
            while (stored != null && stored.compareKey(input) < 0) {
                passExtra(stored);
            }
            takeWinner(input, pairsOff);
            meet(pairsOff);
        }
        while (stored != null) {
            passExtra(stored);
        }
    }

    /** Holds the row that the table should have for the key at hand, and moves past those that it stands for. */
    private void takeWinner(Row first, boolean pairsOff) {
        hold(first);
        boolean inTable = stored != null && stored.compareKey(winner) == 0;
        input = inputRows.next();
        while (!pairsOff && input != null && input.compareKey(winner) == 0) {
            if (question.winner() == CompareRequest.Winner.LAST
                    || (question.winner() == CompareRequest.Winner.NEWEST && pairing.isNewer(input, winner))) {
                findings.superseded(winner, inTable);
                hold(input);
            } else {
                findings.superseded(input, inTable);
            }
            input = inputRows.next();
        }
    }

    private void meet(boolean pairsOff) {
        boolean met = false;
        boolean differs = false;
        while (stored != null && stored.compareKey(winner) == 0 && !(met && pairsOff)) {
            if (met) {
                findings.repeated(stored);
            }
            met = true;
            boolean applies = question.winner() != CompareRequest.Winner.NEWEST
                    || !findings.acceptsNewerRow()
                    || pairing.isNewer(winner, stored);
            String column = differs || !applies || JoinKey.isByContent(winner)
                    ? null
                    : pairing.difference(winner, stored, pairsOff || findings.mindsKeySpelling());
            if (column != null) {
                findings.different(winner, stored, column);
                differs = true;
            }
            stored = storedRows.next();
        }
        if (!met) {
            findings.missing(winner);
        } else if (!differs) {
            findings.same(winner);
        }
    }

    private void passExtra(Row row) {
        unpaired.accept(row);
        stored = storedRows.next();
    }

    private void hold(Row row) {
        held.clear();
        held.add(row);
        held.get(0, winner);
    }
}
