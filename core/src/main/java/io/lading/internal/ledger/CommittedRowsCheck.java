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
public record CommittedRowsCheck(Supplier<RowStream> input, StepProgress progress) {
    private record InputDigests(long rows, List<RowDigest> digests) {}

    /** The ranges to resume from, or null if the committed rows have changed. */
    public @Nullable CommittedRanges confirm(CommittedRanges committed) {
        InputDigests found = read(committed);
        if (agrees(found, committed)) {
            return committed;
        }
        if (found.rows() != committed.counts().read() + 1) {
            return null;
        }
        for (int index = 0; index < found.digests().size(); index++) {
            CommittedRange range = committed.ranges().get(index);
            RowDigest now = found.digests().get(index);
            if (!now.equals(range.digest()) && !range.through().key().isEmpty()) {
                long position = find(range, now.sum() - range.digest().sum());
                CommittedRanges withRepairedRow =
                        new CommittedRanges(committed.ranges(), new CommittedRanges.RepairedRow(position, range, now));
                return position >= 0 && agrees(read(withRepairedRow), committed) ? withRepairedRow : null;
            }
        }
        return null;
    }

    private static boolean agrees(InputDigests found, CommittedRanges committed) {
        return found.rows() == committed.counts().read()
                && found.digests()
                        .equals(committed.ranges().stream()
                                .map(CommittedRange::digest)
                                .toList());
    }

    private InputDigests read(CommittedRanges committed) {
        List<RowDigest.Builder> digests = committed.ranges().stream()
                .map(range -> new RowDigest.Builder(new RowDigest(0, 0)))
                .toList();
        Predicate<Row> isPastAll = committed.ranges().stream()
                .map(range -> range.through().precedes())
                .reduce(row -> true, Predicate::and);
        long count = 0;
        try (RowStream rows = input.get()) {
            for (Row row = rows.next(); row != null && !isPastAll.test(row); row = rows.next()) {
                int index = committed.indexOf(row);
                if (index >= 0) {
                    digests.get(index).add(row);
                    if (++count % 4096 == 0) {
                        progress.advance((double) count / committed.counts().read(), count);
                    }
                }
            }
        }
        return new InputDigests(
                count, digests.stream().map(RowDigest.Builder::build).toList());
    }

    /** The position of the row with this hash, or -1. It is written late, so it must be the last with its key. */
    private long find(CommittedRange range, long hash) {
        Predicate<Row> covered = range.covers();
        try (RowStream rows = input.get()) {
            Row row = rows.next();
            while (row != null) {
                if (row.layout() == Row.REJECTED || RowDigest.hash(row) != hash || !covered.test(row)) {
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
