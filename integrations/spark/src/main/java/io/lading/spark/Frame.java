package io.lading.spark;

import io.lading.internal.cluster.ClusterSource;
import io.lading.internal.cluster.PacketDataset;
import io.lading.internal.load.prepare.PartOpener;
import io.lading.spi.ReadRequest;
import io.lading.spi.SourcePart;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** A DataFrame as a load's input. It is computed once: if the load reads it more often, Spark keeps its rows. */
final class Frame implements ClusterSource, AutoCloseable {
    private final SparkSession spark;
    private final StructType schema;
    private final Dataset<Row> data;
    private final boolean isReadAgain;
    private final FrameFile file;
    private @Nullable KeptRows kept;

    Frame(Dataset<Row> data, boolean isReadAgain) {
        this.isReadAgain = isReadAgain;
        spark = data.sparkSession();
        schema = data.schema();
        // A type with no spelling is refused before anything runs.
        Spellings.of(schema);
        this.data = data;
        file = new FrameFile(schema, () -> kept().fetch());
    }

    SourcePart file() {
        return file;
    }

    /** Under adaptive execution, the first call runs every stage but the last. */
    private JavaRDD<InternalRow> rows() {
        return RddParcels.run(() -> data.queryExecution().toRdd().toJavaRDD());
    }

    /** Computes the rows, and drops them. */
    long count() {
        return RddParcels.run(rows()::count);
    }

    private synchronized KeptRows kept() {
        if (kept == null) {
            kept = KeptRows.of(spark, rows(), schema);
        }
        return kept;
    }

    @Override
    public @Nullable String reach(List<SourcePart> files) {
        return null;
    }

    @Override
    public PacketDataset read(List<SourcePart> files, PartOpener opening, Reader reader) {
        StructType fields = schema;
        KeptRows.Work work = (share, some) ->
                reader.read(share, 0, () -> new FrameFile(fields, () -> some).open(ReadRequest.DETECT));
        return isReadAgain || opening.needsEveryField() ? kept().map(work) : KeptRows.over(spark, rows(), work);
    }

    @Override
    public boolean numbersEachShare() {
        return true;
    }

    @Override
    public synchronized void close() {
        if (kept != null) {
            kept.release();
        }
    }
}
