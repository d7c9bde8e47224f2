package io.lading.spark;

import static java.util.Objects.requireNonNull;

import io.lading.cluster.PartWriter;
import io.lading.cluster.WriteTask;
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

/** The DataSource V2 table through which tasks write checked rows to a work table. Each record is one packet. */
final class PartWriteTable implements SupportsWrite, WriteBuilder, Write, BatchWrite {
    /** Hands the table to the provider. Spark would show an option, and a {@link WriteTask} holds the password. */
    private static final ThreadLocal<PartWriteTable> CURRENT = new ThreadLocal<>();

    private final StructType schema;
    private final @Nullable WriteTask task;
    private volatile List<byte[]> failures = List.of();

    /** Not a Java record, since Kryo, which may be Spark's serializer, cannot write one. */
    private static final class TaskOutcome implements WriterCommitMessage {
        private static final long serialVersionUID = 1L;

        private final byte @Nullable [] failure;

        TaskOutcome(byte @Nullable [] failure) {
            this.failure = failure;
        }
    }

    private record WriterFactory(WriteTask task) implements DataWriterFactory {
        @Override
        public DataWriter<InternalRow> createWriter(int partition, long taskId) {
            return new TaskWriter(new PartWriter(task));
        }
    }

    private record TaskWriter(PartWriter parts) implements DataWriter<InternalRow> {
        @Override
        public void write(InternalRow record) {
            TaskContext.get().killTaskIfInterrupted();
            parts.write(record.getBinary(0));
        }

        @Override
        public WriterCommitMessage commit() {
            return new TaskOutcome(parts.finish());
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

    private PartWriteTable(StructType schema, @Nullable WriteTask task) {
        this.schema = schema;
        this.task = task;
    }

    static List<byte[]> write(Dataset<byte[]> packets, WriteTask task) {
        PartWriteTable table = new PartWriteTable(packets.schema(), task);
        CURRENT.set(table);
        try {
            packets.write()
                    .format(LadingProvider.class.getName())
                    .mode(SaveMode.Append)
                    .save();
            return table.failures;
        } finally {
            CURRENT.remove();
        }
    }

    /**
     * The table of the {@link #write} that this thread is in. For a user's own write it is a table without
     * capabilities, so Spark falls back to handing the provider the whole DataFrame.
     */
    static PartWriteTable current(StructType schema) {
        return Objects.requireNonNullElseGet(CURRENT.get(), () -> new PartWriteTable(schema, null));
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
        return task == null ? Set.of() : Set.of(TableCapability.BATCH_WRITE);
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
        return new WriterFactory(requireNonNull(task));
    }

    /** The ledger decides which attempt at a part counts. */
    @Override
    public boolean useCommitCoordinator() {
        return false;
    }

    @Override
    public void commit(WriterCommitMessage[] messages) {
        failures = Arrays.stream(messages)
                .flatMap(message -> Stream.ofNullable(((TaskOutcome) message).failure))
                .toList();
    }

    /** The load drops the work table. */
    @Override
    public void abort(WriterCommitMessage[] messages) {}
}
