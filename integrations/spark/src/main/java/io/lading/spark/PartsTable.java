package io.lading.spark;

import static java.util.Objects.requireNonNull;

import io.lading.internal.cluster.PartWriter;
import io.lading.internal.cluster.WriteTask;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.catalog.SupportsWrite;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.write.BatchWrite;
import org.apache.spark.sql.connector.write.DataWriter;
import org.apache.spark.sql.connector.write.DataWriterFactory;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.PhysicalWriteInfo;
import org.apache.spark.sql.connector.write.Write;
import org.apache.spark.sql.connector.write.WriteBuilder;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** The DataSource V2 write of checked rows, a parcel in each record, to a work table. */
final class PartsTable implements SupportsWrite, WriteBuilder, Write, BatchWrite {
    /** Spark would show what is passed as an option, and a consignment holds the password. */
    private static final ThreadLocal<PartsTable> UNDER_WAY = new ThreadLocal<>();

    private final StructType schema;
    private final @Nullable WriteTask consignment;
    private volatile List<PartWriter.Trouble> troubles = List.of();

    /** No record, and it holds none: Kryo, which may be Spark's serializer, cannot write one. */
    private static final class Ended implements WriterCommitMessage {
        private static final long serialVersionUID = 1L;

        private final @Nullable String sentence;
        private final boolean mayPass;

        Ended(PartWriter.@Nullable Trouble trouble) {
            sentence = trouble == null ? null : trouble.sentence();
            mayPass = trouble != null && trouble.mayPass();
        }

        Stream<PartWriter.Trouble> trouble() {
            return sentence == null ? Stream.empty() : Stream.of(new PartWriter.Trouble(sentence, mayPass));
        }
    }

    private record Writers(WriteTask consignment) implements DataWriterFactory {
        @Override
        public DataWriter<InternalRow> createWriter(int partition, long task) {
            return new TaskWriter(new PartWriter(consignment));
        }
    }

    private record TaskWriter(PartWriter parts) implements DataWriter<InternalRow> {
        @Override
        public void write(InternalRow record) {
            TaskContext.get().killTaskIfInterrupted();
            parts.take(record.getBinary(0));
        }

        @Override
        public WriterCommitMessage commit() {
            return new Ended(parts.finish());
        }

        @Override
        public void abort() {
            parts.close();
        }

        @Override
        public void close() {
            parts.close();
        }
    }

    private PartsTable(StructType schema, @Nullable WriteTask consignment) {
        this.schema = schema;
        this.consignment = consignment;
    }

    static List<PartWriter.Trouble> write(Dataset<byte[]> parcels, WriteTask consignment) {
        PartsTable table = new PartsTable(parcels.schema(), consignment);
        UNDER_WAY.set(table);
        try {
            parcels.write()
                    .format(LadingProvider.class.getName())
                    .mode(SaveMode.Append)
                    .save();
            return table.troubles;
        } finally {
            UNDER_WAY.remove();
        }
    }

    /** That of {@link #write}; else one that can do nothing, for which Spark hands the provider the DataFrame. */
    static PartsTable current(StructType schema) {
        return Objects.requireNonNullElseGet(UNDER_WAY.get(), () -> new PartsTable(schema, null));
    }

    @Override
    public String name() {
        return "Lading's work table";
    }

    @Override
    @SuppressWarnings("deprecation") // Spark 3.5 has it abstract.
    public StructType schema() {
        return schema;
    }

    @Override
    public Set<TableCapability> capabilities() {
        return consignment == null ? Set.of() : Set.of(TableCapability.BATCH_WRITE);
    }

    @Override
    public WriteBuilder newWriteBuilder(LogicalWriteInfo info) {
        return this;
    }

    @Override
    public Write build() {
        return this;
    }

    @Override
    public BatchWrite toBatch() {
        return this;
    }

    @Override
    public DataWriterFactory createBatchWriterFactory(PhysicalWriteInfo info) {
        return new Writers(requireNonNull(consignment));
    }

    /** The ledger decides which attempt at a part counts. */
    @Override
    public boolean useCommitCoordinator() {
        return false;
    }

    @Override
    public void commit(WriterCommitMessage[] messages) {
        troubles = Arrays.stream(messages)
                .flatMap(message -> ((Ended) message).trouble())
                .toList();
    }

    /** The load drops the work table. */
    @Override
    public void abort(WriterCommitMessage[] messages) {}
}
