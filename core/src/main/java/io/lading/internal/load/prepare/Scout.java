package io.lading.internal.load.prepare;

import io.lading.internal.cluster.CheckedClusterRows;
import io.lading.internal.job.Tuning;
import io.lading.internal.ledger.LoadRecord;
import io.lading.internal.load.plan.PlanInputs;
import io.lading.internal.load.plan.Planner;
import io.lading.internal.row.Row;
import io.lading.internal.row.RowStream;
import io.lading.internal.write.Throttle;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes the quick looks at input and table that the planner needs. */
public record Scout(Run run, Site site, Cargo cargo) {
    private static final int SAMPLE_ROWS = 4000;

    /** What a file may take beyond its rows, in headers and footers. */
    private static final int SMALL_FILE_BYTES = 64 << 10;

    /** One row in so many may be out of order in an input that counts as sorted. */
    private static final int ROWS_PER_DESCENT = 100;

    public PlanInputs situation(LoadRecord.@Nullable Route resumed) {
        return new PlanInputs(
                run.job(),
                cargo.table(),
                cargo.rule(),
                cargo.isNew(),
                cargo.isNew() || site.catalog().isEmpty(run.table()),
                cargo.input().commonColumns(),
                fitsOneChunk(),
                key -> run.spread() == null && ascends(key),
                site.session().facts(),
                site.session().isFar(),
                site.grants(),
                site.ledger().isAvailable(),
                run.pace().aReplicaFiltersTables(),
                run.setbacks(),
                resumed);
    }

    /** A small file may unpack to any size, so its rows are counted. */
    private boolean fitsOneChunk() {
        Tuning tuning = run.job().tuning();
        long bytesLeft = Planner.chunkBytes(tuning);
        long rowsLeft = Throttle.chunkRows(tuning);
        CheckedClusterRows manifest = run.manifest(cargo, site.session());
        if (manifest != null) {
            return manifest.valueBytes() <= bytesLeft && manifest.rows() <= rowsLeft;
        }
        if (cargo.input().byteCount() > 2 * bytesLeft + SMALL_FILE_BYTES) {
            return false;
        }
        try (RowStream rows = cargo.encoding().open(run.workers())) {
            for (Row row = rows.next(); row != null; row = rows.next()) {
                bytesLeft -= row.valuesEnd() - row.valuesStart();
                if (bytesLeft < 0 || --rowsLeft < 0) {
                    return false;
                }
            }
            return true;
        }
    }

    private boolean ascends(List<String> key) {
        try (RowStream rows = cargo.encoding().sortedBy(key).open(run.workers())) {
            byte[] before = new byte[0];
            int count = 0;
            int descents = 0;
            for (Row row = rows.next(); row != null && count < SAMPLE_ROWS; row = rows.next()) {
                if (row.shape() != Row.REJECTED) {
                    count++;
                    descents += row.compareKey(before) < 0 ? 1 : 0;
                    before = row.key();
                }
            }
            return descents * ROWS_PER_DESCENT <= count;
        }
    }
}
