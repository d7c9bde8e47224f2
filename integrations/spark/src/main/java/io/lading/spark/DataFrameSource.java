package io.lading.spark;

import io.lading.cluster.ClusterSource;
import io.lading.cluster.PacketDataset;
import io.lading.spi.ReadRequest;
import io.lading.spi.SourcePart;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** A DataFrame as a load's input. It is computed once: if the load reads it more often, Spark keeps its rows. */
final class DataFrameSource implements ClusterSource, AutoCloseable {
    private final SparkSession spark;
    private final StructType schema;
    private final Dataset<Row> data;

    private final DataFramePart part;
    private @Nullable PersistedRows persisted;

    DataFrameSource(Dataset<Row> data) {
        spark = data.sparkSession();
        schema = data.schema();
        // An unsupported type is refused before anything runs.
        SparkTypes.of(schema);
        this.data = data;
        part = new DataFramePart(schema, () -> persisted().fetch());
    }

    @Override
    public SourcePart part() {
        return part;
    }

    /** Under adaptive execution, the first call runs every stage but the last. */
    private JavaRDD<InternalRow> toRdd() {
        return RddPacketDataset.run(() -> data.queryExecution().toRdd().toJavaRDD());
    }

    @Override
    public long count() {
        return RddPacketDataset.run(toRdd()::count);
    }

    private synchronized PersistedRows persisted() {
        if (persisted == null) {
            persisted = PersistedRows.of(spark, toRdd(), schema);
        }
        return persisted;
    }

    @Override
    public PacketDataset read(PartitionReader reader, boolean isReadAgain) {
        // A copy, since the task must not capture this object.
        StructType fields = schema;
        PersistedRows.RowFunction function = (partition, rows) ->
                reader.read(partition, () -> new DataFramePart(fields, () -> rows).open(ReadRequest.DETECT));
        return isReadAgain ? persisted().map(function) : PersistedRows.mapRows(spark, toRdd(), function);
    }

    @Override
    public synchronized void close() {
        if (persisted != null) {
            persisted.unpersist();
        }
    }
}
