package io.lading.spark;

import static java.util.Objects.requireNonNull;

import io.lading.LadingException;
import io.lading.Mode;
import io.lading.RefusedException;
import io.lading.WrongCallException;
import io.lading.internal.job.Job;
import io.lading.internal.ledger.Ledger;
import io.lading.internal.load.Outlook;
import io.lading.internal.options.Option;
import io.lading.internal.options.Options;
import io.lading.internal.spread.Spread;
import java.util.List;
import org.apache.spark.SparkException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.execution.streaming.Sink;
import org.apache.spark.sql.streaming.OutputMode;
import org.apache.spark.unsafe.Platform;

/** Loads each epoch of a stream under the query's id and the epoch's number, by which the ledger knows a replay. */
final class EpochSink implements Sink {
    private static final String QUERY_ID = "sql.streaming.queryId";

    private final WriteOptions given;

    EpochSink(WriteOptions asked, OutputMode mode) {
        Options options = asked.options();
        for (Option option : List.of(Option.LOAD_ID, Option.AGAIN, Option.REPEAT)) {
            if (options.has(option)) {
                throw new WrongCallException("A stream takes no option " + option.word()
                        + ": each epoch is loaded once, under its own name.");
            }
        }
        boolean upserts = mode.equals(OutputMode.Update()) && !options.has(Option.MODE);
        given = mode.equals(OutputMode.Complete())
                ? asked.overwriting()
                : upserts ? asked.with(options.with(Option.MODE, Mode.UPSERT.word())) : asked;
        Job job = given.job();
        boolean mayDouble = List.of(Mode.APPEND, Mode.IGNORE, Mode.REPLACE)
                .contains(job.writing().mode());
        if (!Outlook.of(job).keepsLedger() && mayDouble) {
            throw new RefusedException(
                    "The account cannot keep a ledger, so an epoch that Spark replays could be added twice."
                            + " Grant it SELECT, INSERT, UPDATE, DELETE and CREATE on " + Ledger.TABLE
                            + ", or set the option mode to upsert.");
        }
    }

    @Override
    public void addBatch(long epoch, Dataset<Row> data) {
        String query = requireNonNull(data.sparkSession().sparkContext().getLocalProperty(QUERY_ID));
        Options options = given.options().with(Option.LOAD_ID, query + "/" + epoch);
        String name = "/" + query + "-" + epoch;
        if (options.has(Option.REJECTS)) {
            options = options.with(Option.REJECTS, options.value(Option.REJECTS).orElseThrow() + name);
        }
        try {
            FrameLoad.run(
                    data,
                    new WriteOptions(
                            options,
                            given.password(),
                            given.bill() == null ? null : given.bill() + name + ".json",
                            given.rejectsAddress()),
                    Spread.Terms.ONCE_FOR_GOOD);
        } catch (LadingException e) {
            // Spark takes a query for stopped, and not failed, only by these.
            for (Throwable cause = e; cause != null; cause = cause.getCause()) {
                if (cause instanceof InterruptedException || cause instanceof SparkException) {
                    Platform.throwException(cause);
                }
            }
            throw e;
        }
    }

    @Override
    public String toString() {
        return "Lading[" + given.options().value(Option.TABLE).orElse("") + "]";
    }
}
