package io.lading.stream.spi;

/**
 * What happened to one row, or to a whole table.
 *
 * @param row the values to write; for a delete, the row as it was
 * @param key the record's key, which supplies the fields that {@code row} lacks, and is what a delete goes by first
 * @param before for a write, earlier values; {@code ABSENT} where they are unchanged. If the key's differ, the row has moved
 * @param added values from outside the row, such as its operation or position, which overrule the row's
 */
public record RowChange(Kind kind, RowImage row, RowImage key, RowImage before, RowImage added, SourceFacts facts) {
    public static final RowChange TRUNCATE = of(Kind.TRUNCATE, RowImage.EMPTY);

    /** What it asks for. */
    public enum Kind {
        /** Whatever the stream's mode does with a row. */
        WRITE,
        DELETE,
        /** Deletes every row. It is its event's only change. */
        TRUNCATE
    }

    public static RowChange of(Kind kind, RowImage row) {
        return new RowChange(kind, row, RowImage.EMPTY, RowImage.EMPTY, RowImage.EMPTY, SourceFacts.NONE);
    }
}
