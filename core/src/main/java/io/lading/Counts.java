package io.lading;

/** What became of the rows that were read. */
public record Counts(long inserted, long updated, long deleted, long skipped, long rejected) {
    /** No rows. */
    public static final Counts ZERO = new Counts(0, 0, 0, 0, 0);

    /** So many rows inserted, and no others. */
    public static Counts ofInserted(long rows) {
        return new Counts(rows, 0, 0, 0, 0);
    }

    /** So many rows updated, and no others. */
    public static Counts ofUpdated(long rows) {
        return new Counts(0, rows, 0, 0, 0);
    }

    /** So many rows deleted, and no others. */
    public static Counts ofDeleted(long rows) {
        return new Counts(0, 0, rows, 0, 0);
    }

    /** So many rows skipped, and no others. */
    public static Counts ofSkipped(long rows) {
        return new Counts(0, 0, 0, rows, 0);
    }

    /** So many rows rejected, and no others. */
    public static Counts ofRejected(long rows) {
        return new Counts(0, 0, 0, 0, rows);
    }

    /** The sum of the five counts. */
    public long read() {
        return inserted + updated + deleted + skipped + rejected;
    }

    /** These counts and those together. */
    public Counts plus(Counts more) {
        return new Counts(
                inserted + more.inserted,
                updated + more.updated,
                deleted + more.deleted,
                skipped + more.skipped,
                rejected + more.rejected);
    }
}
