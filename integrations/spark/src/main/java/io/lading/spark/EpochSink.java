package io.lading.spark;

import static java.util.Objects.requireNonNull;

import io.lading.LadingException;
import io.lading.Mode;
import io.lading.Option;
import io.lading.cluster.EpochLoader;
import org.apache.spark.SparkException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.execution.streaming.Sink;
import org.apache.spark.sql.streaming.OutputMode;
import org.apache.spark.unsafe.Platform;

/** The sink of a Structured Streaming query. It hands each micro-batch to an {@link EpochLoader}. */
final class EpochSink implements Sink, EpochLoader.Engine {
    private static final String QUERY_ID = "sql.streaming.queryId";

    private final WriteOptions options;
    private final EpochLoader epochs;

    EpochSink(WriteOptions given, OutputMode mode) {
        options = mode.equals(OutputMode.Complete())
                ? given.overwriting()
                : mode.equals(OutputMode.Update()) ? given.withDefaultMode(Mode.UPSERT) : given;
        epochs = new EpochLoader(options.lading(), options.job(), this);
    }

    @Override
    public void addBatch(long epoch, Dataset<Row> data) {
        String query = requireNonNull(data.sparkSession().sparkContext().getLocalProperty(QUERY_ID));
        BillReporter reporter = BillReporter.ofEpoch(data, options, EpochLoader.fileName(query, epoch));
        try (DataFrameSource source = new DataFrameSource(data)) {
            epochs.load(query, epoch, source, reporter::report);
        } catch (LadingException e) {
            // Only these causes tell Spark that the query was stopped, and has not failed.
            for (Throwable cause = e; cause != null; cause = cause.getCause()) {
                if (cause instanceof InterruptedException || cause instanceof SparkException) {
                    Platform.throwException(cause);
                }
            }
            throw SparkMessages.reword(e);
        }
    }

    @Override
    public String name() {
        return "Spark";
    }

    @Override
    public String howToReplayFrom(long epoch) {
        return "delete the files of the checkpoint's offsets folder above " + epoch
                + ", and those of its commits folder from " + epoch + " on";
    }

    @Override
    public String toString() {
        return "Lading[" + options.options().value(Option.TABLE).orElse("") + "]";
    }
}
