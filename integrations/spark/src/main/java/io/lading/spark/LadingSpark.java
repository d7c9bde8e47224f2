package io.lading.spark;

import io.lading.Bill;
import io.lading.LadingException;
import io.lading.Option;
import io.lading.RefusedException;
import io.lading.cluster.ClusterLoad;
import io.lading.support.TableNames;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;

/** Writes a DataFrame as {@code df.write.format("lading").mode("append")} does, and returns the bill. */
public final class LadingSpark {
    private LadingSpark() {}

    /**
     * Runs the load.
     *
     * @param options those of the format, of which {@code mode} says what the rows do
     * @throws LadingException if it fails
     */
    public static Bill write(Dataset<Row> data, Map<String, String> options) {
        return SparkMessages.rewording(() -> load(data, WriteOptions.parse(options)));
    }

    /** What {@code df.write.format("lading").save()} does. */
    static void save(Dataset<Row> data, Map<String, String> given, SaveMode mode) {
        try {
            WriteOptions options = WriteOptions.parse(given);
            // ErrorIfExists is also Spark's default, so the option mode overrules it.
            if (mode == SaveMode.Ignore
                    || (mode == SaveMode.ErrorIfExists && !options.options().has(Option.MODE))) {
                loadNewTable(data, options, mode);
            } else {
                load(data, mode == SaveMode.Overwrite ? options.overwriting() : options);
            }
        } catch (LadingException e) {
            throw SparkMessages.reword(e);
        }
    }

    private static Bill load(Dataset<Row> data, WriteOptions options) {
        try (DataFrameSource source = new DataFrameSource(data)) {
            return BillReporter.of(data, options).report(ClusterLoad.load(options.lading(), options.job(), source));
        }
    }

    private static void loadNewTable(Dataset<Row> data, WriteOptions options, SaveMode mode) {
        try (DataFrameSource source = new DataFrameSource(data)) {
            boolean existed = ClusterLoad.loadNewTable(options.lading(), options.job(), source)
                    .map(BillReporter.of(data, options)::report)
                    .map(bill -> bill.status() == Bill.Status.ALREADY_LOADED)
                    .orElse(true);
            if (existed && mode == SaveMode.ErrorIfExists) {
                throw new RefusedException("Table "
                        + TableNames.unquote(
                                options.options().value(Option.TABLE).orElse(""))
                        + " already exists, and the save mode is ErrorIfExists."
                        + " Call mode(\"append\") or mode(\"overwrite\"), or give the option mode.");
            }
        }
    }
}
