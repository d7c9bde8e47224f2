package io.lading.spark;

import static java.util.Objects.requireNonNull;

import io.lading.cluster.ClusterSource;
import io.lading.cluster.PacketDataset;
import io.lading.cluster.RowCursor;
import io.lading.spi.CellKind;
import io.lading.spi.TypedField;
import io.lading.spi.ValueBuffer;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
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

    private final List<TypedField> fields;
    private @Nullable PersistedRows persisted;

    DataFrameSource(Dataset<Row> data) {
        spark = data.sparkSession();
        schema = data.schema();
        this.data = data;
        // This refuses an unsupported type before anything runs.
        fields = Arrays.stream(schema.fields())
                .map(field -> new TypedField(field.name(), SparkTypes.declared(field)))
                .toList();
    }

    @Override
    public String name() {
        return "DataFrame";
    }

    @Override
    public List<TypedField> fields() {
        return fields;
    }

    @Override
    public RowCursor fetch() {
        return new Cursor(schema, persisted().fetch());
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
        StructType types = schema;
        PersistedRows.RowFunction function = (partition, rows) -> reader.read(partition, new Cursor(types, rows));
        return isReadAgain ? persisted().map(function) : PersistedRows.mapRows(spark, toRdd(), function);
    }

    @Override
    public synchronized void close() {
        if (persisted != null) {
            persisted.unpersist();
        }
    }

    private static final class Cursor implements RowCursor {
        private final SparkTypes.CellWriter[] writers;
        private final Iterator<InternalRow> rows;
        private @Nullable InternalRow row;

        Cursor(StructType schema, Iterator<InternalRow> rows) {
            writers = SparkTypes.of(schema);
            this.rows = rows;
        }

        @Override
        public boolean next() {
            row = rows.hasNext() ? rows.next() : null;
            return row != null;
        }

        @Override
        public CellKind write(int field, ValueBuffer out) {
            return writers[field].orNull(requireNonNull(row), field, out);
        }
    }
}
