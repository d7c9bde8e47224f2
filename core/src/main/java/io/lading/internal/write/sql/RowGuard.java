package io.lading.internal.write.sql;

/**
 * Checks a row before it changes one that the table already holds. With a guard on the {@link WriteTarget}, a
 * row whose key equals another only by collation is applied alone, so that the guard sees it.
 *
 * <p>Each slice is one row. A check refuses it by throwing {@link KeyLookup#conflict}.
 */
public interface RowGuard {
    /** Makes the guard for one connection. */
    interface Factory {
        RowGuard open(KeyLookup table);
    }

    /** Before a row is applied alone. */
    void checkRow(Slice row);

    /** Before the table's row with {@code oldKey} gets the key of {@code row}. */
    void checkKeyChange(Slice oldKey, Slice row);

    /** Before a key change overwrites the row that already has the new key. */
    void checkOverwrite(Slice row);
}
