package io.lading.spark;

import io.lading.WrongCallException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SQLContext;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.util.CaseInsensitiveMap;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableProvider;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.execution.streaming.Sink;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.sources.CreatableRelationProvider;
import org.apache.spark.sql.sources.DataSourceRegister;
import org.apache.spark.sql.sources.StreamSinkProvider;
import org.apache.spark.sql.streaming.OutputMode;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * The format {@code lading}. Spark gives a DataSource V2 table without a catalogue neither the default save mode nor a
 * second pass over the rows. So a user's write is handed over whole, and the V2 write is that of the checked rows.
 */
public final class LadingProvider
        implements DataSourceRegister, TableProvider, CreatableRelationProvider, StreamSinkProvider {
    private static final String REDACTED_OPTIONS = "spark.sql.redaction.options.regex";
    private static final String URL_OPTIONS = "(?i)^(to|replica)(\\.\\d+)?$";

    @Override
    public String shortName() {
        return "lading";
    }

    @Override
    public boolean supportsExternalMetadata() {
        return true;
    }

    @Override
    public StructType inferSchema(CaseInsensitiveStringMap options) {
        return new StructType();
    }

    @Override
    public Table getTable(StructType schema, Transform[] partitioning, Map<String, String> options) {
        if (options.keySet().stream().anyMatch(name -> name.matches(URL_OPTIONS))) {
            hideUrls(SparkSession.active());
        }
        return IntervalTable.isNeededFor(schema) ? new IntervalTable(schema) : PartWriteTable.current(schema);
    }

    /** Spark hides {@code url} and {@code password} by itself, and has not shown the plan to anyone yet. */
    private static void hideUrls(SparkSession spark) {
        String hidden = spark.conf().get(REDACTED_OPTIONS);
        if (!hidden.contains(URL_OPTIONS)) {
            spark.conf().set(REDACTED_OPTIONS, hidden + "|" + URL_OPTIONS);
        }
    }

    /** Spark 4 asks this. An unsupported type is refused later, with its column's name. */
    public boolean supportsDataType(DataType type) {
        return true;
    }

    @Override
    public BaseRelation createRelation(
            SQLContext context,
            SaveMode mode,
            scala.collection.immutable.Map<String, String> options,
            Dataset<Row> data) {
        LadingSpark.save(data, asJava(options), mode);
        StructType schema = data.schema();
        return new BaseRelation() {
            @Override
            public SQLContext sqlContext() {
                return context;
            }

            @Override
            public StructType schema() {
                return schema;
            }
        };
    }

    @Override
    public Sink createSink(
            SQLContext context,
            scala.collection.immutable.Map<String, String> options,
            scala.collection.Seq<String> partitionColumns,
            OutputMode mode) {
        if (!partitionColumns.isEmpty()) {
            throw new WrongCallException("Lading takes no partitionBy: a table's partitions are the server's to keep.");
        }
        return SparkMessages.rewording(() -> new EpochSink(WriteOptions.parse(asJava(options)), mode));
    }

    /** The same method with the signature that it has under Scala 2.13. */
    public Sink createSink(
            SQLContext context,
            scala.collection.immutable.Map<String, String> options,
            scala.collection.immutable.Seq<String> partitionColumns,
            OutputMode mode) {
        return createSink(context, options, (scala.collection.Seq<String>) partitionColumns, mode);
    }

    private static Map<String, String> asJava(scala.collection.immutable.Map<String, String> options) {
        Map<String, String> copy = new LinkedHashMap<>();
        var entries =
                (options instanceof CaseInsensitiveMap<String> folded ? folded.originalMap() : options).iterator();
        while (entries.hasNext()) {
            scala.Tuple2<String, String> entry = entries.next();
            copy.put(entry._1(), entry._2());
        }
        return copy;
    }
}
