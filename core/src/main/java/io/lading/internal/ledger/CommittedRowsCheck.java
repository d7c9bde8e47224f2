package io.lading.internal.ledger;

import io.lading.internal.row.Row;
import io.lading.internal.row.RowStream;
import io.lading.internal.row.StepProgress;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Checks that an input still has the very rows that were committed.
 *
 * @param input opens the rows in writing order
 */
public record CommittedRowsCheck(Supplier<RowStream> input, StepProgress meter) {
    private record Seen(long rows, List<RowDigest> digests) {}

    /** The progress to carry on from, or null if the committed rows have changed. */
    public @Nullable CommittedRanges confirm(CommittedRanges progress) {
        Seen seen = read(progress);
        if (agrees(seen, progress)) {
            return progress;
        }
        if (seen.rows() != progress.counts().read() + 1) {
            return null;
        }
        for (int index = 0; index < seen.digests().size(); index++) {
            CommittedRange range = progress.ranges().get(index);
            RowDigest now = seen.digests().get(index);
            if (!now.equals(range.digest()) && !range.through().key().isEmpty()) {
                long position = find(range, now.sum() - range.digest().sum());
                CommittedRanges apart =
                        new CommittedRanges(progress.ranges(), new CommittedRanges.Stray(position, range, now));
                return position >= 0 && agrees(read(apart), progress) ? apart : null;
            }
        }
        return null;
    }

    private static boolean agrees(Seen seen, CommittedRanges progress) {
        return seen.rows() == progress.counts().read()
                && seen.digests()
                        .equals(progress.ranges().stream()
                                .map(CommittedRange::digest)
                                .toList());
    }

    private Seen read(CommittedRanges progress) {
        List<RowDigest.Builder> digests = progress.ranges().stream()
                .map(range -> new RowDigest.Builder(new RowDigest(0, 0)))
                .toList();
        Predicate<Row> isPastAll = progress.ranges().stream()
                .map(range -> range.through().precedes())
                .reduce(row -> true, Predicate::and);
        long found = 0;
        try (RowStream rows = input.get()) {
            for (Row row = rows.next(); row != null && !isPastAll.test(row); row = rows.next()) {
                int index = progress.indexOf(row);
                if (index >= 0) {
                    digests.get(index).add(row);
                    if (++found % 4096 == 0) {
                        meter.advance((double) found / progress.counts().read(), found);
                    }
                }
            }
        }
        return new Seen(found, digests.stream().map(RowDigest.Builder::build).toList());
    }

    /** The position of the row with this hash, or -1. It is written late, so it must be the last with its key. */
    private long find(CommittedRange range, long hash) {
        Predicate<Row> covered = range.covers();
        try (RowStream rows = input.get()) {
            Row row = rows.next();
            while (row != null) {
                if (row.shape() == Row.REJECTED || RowDigest.hash(row) != hash || !covered.test(row)) {
                    row = rows.next();
                    continue;
                }
                long position = row.position();
                byte[] key = row.key();
                row = rows.next();
                if (row == null || row.compareKey(key) != 0) {
                    return position;
                }
            }
        }
        return -1;
    }
}
