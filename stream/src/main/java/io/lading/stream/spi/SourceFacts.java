package io.lading.stream.spi;

import io.lading.stream.EventFormat;

/**
 * What a message tells of a change beyond its rows.
 *
 * @param keyless whether the source says that its table has no key, so that two rows can be equal
 * @param keyOverrulesRow whether the row has a field that is named like one of the message's key, with another value
 * @param spelling whose way of writing dates, decimals and bytes the values follow: {@code DEBEZIUM}, {@code MAXWELL},
 *     or {@code PLAIN} where no value is encoded without saying so
 * @param oldRowMayBeUnseen whether a delete's row can have values that no event brought, as a MySQL binary log leaves
 *     out what foreign keys change
 */
public record SourceFacts(
        Statement statement,
        boolean keyless,
        boolean keyOverrulesRow,
        EventFormat spelling,
        boolean oldRowMayBeUnseen) {
    public static final SourceFacts NONE = new SourceFacts(Statement.UNKNOWN, false, false, EventFormat.PLAIN, false);

    /** What the source did to the row. */
    public enum Statement {
        INSERT,
        SNAPSHOT,
        UPDATE,
        DELETE,
        /** A tombstone, or a row that does not say whether it is new. */
        UNKNOWN
    }
}
