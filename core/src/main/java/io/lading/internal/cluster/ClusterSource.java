package io.lading.internal.cluster;

import io.lading.Message;
import io.lading.internal.load.prepare.PartOpener;
import io.lading.spi.RowReader;
import io.lading.spi.SourcePart;
import java.io.Serializable;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** How a cluster comes by a load's rows. */
public interface ClusterSource {
    /** Runs where a share of the input is. What it returns is closed, however the work ends. */
    interface Reader extends Serializable {
        /** Reads one share, which is of the file with the given number. */
        PacketIterator read(int share, int file, Supplier<RowReader> rows);
    }

    /** Gets ready to read these files; returns a sentence if the cluster cannot. */
    @Nullable
    String reach(List<SourcePart> files);

    /** What the reader makes of each share, in the input's order. */
    PacketDataset read(List<SourcePart> files, PartOpener opening, Reader reader);

    /** Whether each share numbers its rows from 1, not knowing how many come before. */
    boolean numbersEachShare();

    /** Sentences on what was passed over in a file that is read in several shares. */
    default @Nullable List<Message> notes(SourcePart file) {
        return null;
    }
}
