package io.lading.cluster;

import io.lading.Message;
import io.lading.internal.job.WriteSettings;
import io.lading.internal.load.context.LoadContext;
import io.lading.internal.load.prepare.PartOpener;
import io.lading.spi.ReadRequest;
import io.lading.spi.RowReader;
import io.lading.spi.SourcePart;
import io.lading.spi.TypedField;
import java.io.Serializable;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A load's input as tasks read it: {@link ClusterFiles}, or a {@link ClusterSource}. */
interface PartitionedInput {
    /** Runs in a task. */
    interface Reader extends Serializable {
        /** Reads one partition, which belongs to the file with the given number. */
        PacketIterator read(int partition, int file, Supplier<RowReader> rows);
    }

    static PartitionedInput of(ClusterSource source) {
        return (context, opener, reader) -> {
            WriteSettings writing = context.job().writing();
            boolean isReadAgain = opener.needsEveryField()
                    || writing.mode().removesOtherRows()
                    || writing.verify()
                    || writing.evolve();
            String name = source.name();
            List<TypedField> fields = List.copyOf(source.fields());
            return source.read(
                    (partition, rows) -> reader.read(
                            partition,
                            0,
                            () -> new ClusterSourcePart(name, fields, () -> rows).open(ReadRequest.DETECT)),
                    isReadAgain);
        };
    }

    /** What the reader makes of each partition, in the input's order. */
    PacketDataset read(LoadContext context, PartOpener opener, Reader reader);

    /** Gets ready to read the input. Returns null, or the reason why the cluster cannot. */
    default @Nullable Message prepare(LoadContext context) {
        return null;
    }

    /** Whether each partition numbers its rows from 1, not knowing how many come before. */
    default boolean numbersRowsPerPartition() {
        return true;
    }

    /** What was skipped in a file that is read in several partitions; null for any other. */
    default @Nullable List<Message> notes(SourcePart file) {
        return null;
    }
}
