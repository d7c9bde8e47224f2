package io.lading.internal.load.plan;

import io.lading.Counts;
import io.lading.Message;
import java.util.List;

/** One attempt's writing by a {@link WriteStrategy}. Its steps are called once each, in the order given here. */
public interface TableWrite extends AutoCloseable {
    /** Records the load in the ledger, and creates or empties what the rows go into. */
    void prepare();

    /** Writes the rows that are not committed yet, and returns the counts of the whole load. */
    Counts write();

    /** Makes all the rows visible. */
    void publish();

    /** Drops what the load needed only while it ran, and records its end if that is still to do. */
    void cleanUp();

    /** Undoes all that is not visible yet. It is called in place of the remaining steps if the load is refused. */
    void abort();

    /** What the table holds now. It is asked after a failure too. */
    TableState state();

    /** Sentences for the bill on how the rows were written. */
    default List<Message> notes() {
        return List.of();
    }

    @Override
    void close();
}
