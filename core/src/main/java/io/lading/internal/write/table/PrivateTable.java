package io.lading.internal.write.table;

import io.lading.internal.server.Session;
import io.lading.internal.server.catalog.Catalog;
import io.lading.internal.server.catalog.Table;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A work table that a module on top of core has created from a source's own definition. A load only fills it; the module
 * renames it into place together with the others of its job.
 */
public interface PrivateTable extends DestinationTable {
    /** Its name until it is published. */
    String name();

    /** The table as defined, under its final name, without foreign keys. */
    Table table();

    /** Makes it as it was when just created. It is called before a load's first row, unless the load resumes. */
    void reset(Session session);

    @Override
    default Table definition(Supplier<@Nullable Table> inCatalog) {
        return table();
    }

    @Override
    default WorkTable workTable(Session session, Catalog catalog, String table) {
        return new WorkTable(session, catalog, this);
    }

    @Override
    default boolean isPrivate() {
        return true;
    }
}
