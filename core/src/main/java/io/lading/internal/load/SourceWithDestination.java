package io.lading.internal.load;

import io.lading.internal.write.table.DestinationTable;
import io.lading.spi.Source;

/** A source of a module on top of core, which says what table its rows are for, in a load and in a plan. */
public interface SourceWithDestination extends Source {
    DestinationTable destination();
}
