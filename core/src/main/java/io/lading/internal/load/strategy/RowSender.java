package io.lading.internal.load.strategy;

import io.lading.Counts;
import io.lading.Message;
import io.lading.internal.ledger.LoadRecord;
import java.util.List;

/** Sends a load's rows to a table that is ready for them, and records in the ledger how far it has come. */
public interface RowSender extends AutoCloseable {
    /** Sends the rows that are not committed yet to the table of this name, and returns the whole load's counts. */
    Counts send(String tableName, LoadRecord load);

    /** The counts of the rows that are sent so far, also by earlier runs. */
    Counts counts();

    /** Sentences for the bill. */
    default List<Message> notes() {
        return List.of();
    }

    @Override
    default void close() {}
}
