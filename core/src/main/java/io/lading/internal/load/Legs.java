package io.lading.internal.load;

import io.lading.ProgressListener;
import io.lading.internal.ledger.Leg;
import io.lading.internal.ledger.Progress;
import io.lading.internal.plan.Plan;
import io.lading.internal.row.Meter;
import io.lading.internal.row.Row;
import io.lading.internal.row.RowSample;
import io.lading.internal.row.RowStream;
import io.lading.internal.run.Checked;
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
    void write(Progress before, Supplier<Progress> recorded) {
        Progress progress = before;
        Progress.Stray stray = before.stray();
        if (stray != null) {
            committer.begin(stray);
            write(new Some(checked.open(), row -> row.position() == stray.position()), Progress.NONE);
            progress = recorded.get();
        }
        List<Leg> legs = progress.legs(checked.cargo().input().sources().size());
        for (Leg leg : legs) {
            committer.begin(leg);
            write(sample.watch(legs.size() == 1 ? checked.open() : new Some(checked.open(), leg::has)), progress);
        }
    }

    private void write(RowStream rows, Progress progress) {
        try (rows) {
            writer.write(
                    rows,
                    checked.cargo().input().byteCount(),
                    progress,
                    plan,
                    hopeful,
                    Meter.start(listener, "Loading"));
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
