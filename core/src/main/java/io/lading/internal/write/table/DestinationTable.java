package io.lading.internal.write.table;

import io.lading.internal.server.Session;
import io.lading.internal.server.catalog.Catalog;
import io.lading.internal.server.catalog.Table;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The table that a load's rows are for: the one that its job names, or a module's {@link PrivateTable}. */
public interface DestinationTable {
    /** The table of the job's own name, which the load finds or creates, and publishes. */
    DestinationTable NAMED = new DestinationTable() {
        @Override
        public @Nullable Table definition(Supplier<@Nullable Table> inCatalog) {
            return inCatalog.get();
        }

        @Override
        public WorkTable workTable(Session session, Catalog catalog, String table) {
            return new WorkTable(session, catalog, table);
        }

        @Override
        public boolean isPrivate() {
            return false;
        }
    };

    /**
     * Null if the table is yet to be designed.
     *
     * @param inCatalog reads the table that has the job's name now, if any
     */
    @Nullable
    Table definition(Supplier<@Nullable Table> inCatalog);

    /** Where the rows wait until they become visible, for a strategy that does not write in place. */
    WorkTable workTable(Session session, Catalog catalog, String table);

    /**
     * A private table starts empty, whatever table has its name now. Its module, not the load, creates and drops it and
     * records the load's end in the ledger.
     */
    boolean isPrivate();
}
