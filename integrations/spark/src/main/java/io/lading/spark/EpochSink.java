package io.lading.spark;

import static java.util.Objects.requireNonNull;

import io.lading.Bill;
import io.lading.LadingException;
import io.lading.Mode;
import io.lading.Option;
import io.lading.Options;
import io.lading.WrongCallException;
import io.lading.internal.job.Job;
import io.lading.internal.load.resume.SkipRule;
import io.lading.internal.options.OptionValues;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.SparkException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.execution.streaming.Sink;
import org.apache.spark.sql.streaming.OutputMode;
import org.apache.spark.unsafe.Platform;
import org.jspecify.annotations.Nullable;

/** Loads each epoch of a stream under the query's id and the epoch's number, by which the ledger knows a replay. */
final class EpochSink implements Sink {
    private static final String QUERY_ID = "sql.streaming.queryId";

    private final WriteOptions given;
    private final boolean allowsLoss;
    private final boolean replacesTable;
    private final boolean keepsLedger;
    private @Nullable EpochCheck check;

    EpochSink(WriteOptions all, OutputMode mode) {
        // That risk is the stream's, and a load does not know it.
        List<String> risks =
                new ArrayList<>(OptionValues.names(Option.ALLOW, all.options().values(Option.ALLOW)));
        allowsLoss = risks.removeIf(EpochCheck.RISK::equalsIgnoreCase);
        Options options = risks.isEmpty()
                ? all.options().without(Option.ALLOW)
                : all.options().with(Option.ALLOW, risks.toArray(String[]::new));
        WriteOptions asked = all.with(options);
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
        replacesTable = job.writing().mode().removesOtherRows();
        keepsLedger = FrameLoad.requireLedgerIfRowsCanDouble(job, "an epoch that Spark replays could be added twice");
    }

    @Override
    public void addBatch(long epoch, Dataset<Row> data) {
        String query = requireNonNull(data.sparkSession().sparkContext().getLocalProperty(QUERY_ID));
        try {
            if (replacesTable || !keepsLedger) {
                load(query, epoch, data);
                return;
            }
            if (check == null) {
                check = new EpochCheck(given.job(), query, epoch, allowsLoss);
            }
            check.run(epoch, () -> load(query, epoch, data), () -> count(data));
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

    private Bill load(String query, long epoch, Dataset<Row> data) {
        Options options = given.options().with(Option.LOAD_ID, EpochCheck.loadId(query, epoch));
        if (replacesTable) {
            // Such an epoch is the whole table, so it is right whatever came before it, a replay included.
            options = options.with(Option.AGAIN);
        }
        String name = "/" + query + "-" + epoch;
        if (options.has(Option.REJECTS)) {
            options = options.with(Option.REJECTS, options.value(Option.REJECTS).orElseThrow() + name);
        }
        return FrameLoad.run(
                data,
                new WriteOptions(
                        options,
                        given.password(),
                        given.bill() == null ? null : given.bill() + name + ".json",
                        given.rejectsAddress()),
                SkipRule.IF_LOAD_ID_IS_KNOWN);
    }

    private static long count(Dataset<Row> data) {
        try (Frame frame = new Frame(data, false)) {
            return frame.count();
        }
    }

    @Override
    public String toString() {
        return "Lading[" + given.options().value(Option.TABLE).orElse("") + "]";
    }
}
