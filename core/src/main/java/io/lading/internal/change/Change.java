package io.lading.internal.change;

/**
 * What happened to one row, or to a whole table.
 *
 * @param row the values to write; for a delete, the row as it was
 * @param key the record's key, which supplies the fields that {@code row} lacks, and is what a delete goes by first
 * @param before for a write, earlier values; {@code ABSENT} where they are unchanged. If the key's differ, the row has moved
 * @param added values from outside the row, such as its operation or position, which overrule the row's
 */
public record Change(Kind kind, Image row, Image key, Image before, Image added, SourceFacts facts) {
    public static final Change TRUNCATE = of(Kind.TRUNCATE, Image.EMPTY);

    /** What it asks for. */
    public enum Kind {
        /** Whatever the stream's mode does with a row. */
        WRITE,
        DELETE,
        /** Deletes every row. It is its event's only change. */
        TRUNCATE
    }

    public static Change of(Kind kind, Image row) {
        return new Change(kind, row, Image.EMPTY, Image.EMPTY, Image.EMPTY, SourceFacts.NONE);
    }
}
