package io.lading.internal.load;

import io.lading.ProgressListener;
import io.lading.Step;
import io.lading.internal.ledger.CommittedRanges;
import io.lading.internal.ledger.FileRange;
import io.lading.internal.load.plan.Plan;
import io.lading.internal.load.prepare.Checked;
import io.lading.internal.row.Row;
import io.lading.internal.row.RowSample;
import io.lading.internal.row.RowStream;
import io.lading.internal.row.StepProgress;
import io.lading.internal.write.ChunkSize;
import io.lading.internal.write.ChunkWriter;
import io.lading.internal.write.RangeCommitter;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Writes what a load has yet to write: a stray row if it has one, and then leg after leg. */
record Legs(
        ChunkWriter writer,
        RangeCommitter committer,
        Checked checked,
        Plan plan,
        boolean hopeful,
        RowSample sample,
        ProgressListener listener) {
    /** @param recorded reads the progress from the ledger */
    void write(CommittedRanges before, Supplier<CommittedRanges> recorded) {
        CommittedRanges progress = before;
        CommittedRanges.Stray stray = before.stray();
        if (stray != null) {
            committer.begin(stray);
            write(new Some(checked.open(), row -> row.position() == stray.position()), CommittedRanges.NONE);
            progress = recorded.get();
        }
        List<FileRange> legs = progress.legs(checked.cargo().input().sources().size());
        for (FileRange leg : legs) {
            committer.begin(leg);
            write(sample.watch(legs.size() == 1 ? checked.open() : new Some(checked.open(), leg::has)), progress);
        }
    }

    private void write(RowStream rows, CommittedRanges progress) {
        try (rows) {
            writer.write(
                    rows,
                    checked.cargo().input().byteCount(),
                    progress,
                    plan.steersChunks()
                            ? ChunkSize.steered(plan.chunkBytes(), writer.isFar())
                            : ChunkSize.fixed(plan.chunkBytes()),
                    hopeful,
                    StepProgress.start(listener, Step.LOADING));
        }
    }

    private record Some(RowStream all, Predicate<Row> wanted) implements RowStream {
        @Override
        public @Nullable Row next() {
            Row row = all.next();
            while (row != null && !wanted.test(row)) {
                row = all.next();
            }
            return row;
        }

        @Override
        public double share() {
            return all.share();
        }

        @Override
        public void close() {
            all.close();
        }
    }
}
