package io.lading.internal.ledger;

import io.lading.Counts;
import io.lading.internal.row.Row;
import java.util.function.Predicate;

/**
 * Consecutive rows of one range of files that are committed: those after one position, up to and including another.
 *
 * @param refusedWithFreeKey rows that the server refused although their primary key was free
 * @param cascaded rows of other tables that foreign keys removed along with those that the range deleted or replaced
 */
public record CommittedRange(
        FileRange files,
        RowPosition after,
        RowPosition through,
        RowDigest digest,
        Counts counts,
        long refusedWithFreeKey,
        long cascaded) {
    /** The empty range, for files of which no row is committed. */
    public static CommittedRange atStartOf(FileRange files) {
        return new CommittedRange(files, RowPosition.START, RowPosition.START, new RowDigest(0, 0), Counts.ZERO, 0, 0);
    }

    /** The same with more rows. */
    public CommittedRange plus(
            RowPosition last, RowDigest ofAll, Counts more, long moreRefusedWithFreeKey, long moreCascaded) {
        return new CommittedRange(
                files,
                after,
                last,
                ofAll,
                counts.plus(more),
                refusedWithFreeKey + moreRefusedWithFreeKey,
                cascaded + moreCascaded);
    }

    /** Tells whether a row lies in the range. */
    Predicate<Row> covers() {
        return after.precedes().and(through.precedes().negate()).and(files::has);
    }
}
