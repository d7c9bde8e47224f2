package io.lading.spark.tests;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;

/** For bench/run spark: writes one cached DataFrame with each writer in turn, and prints a line for each write. */
public final class WriterBenchmark {
    private static final String COLUMNS = "customer_id int, email string, status string, city string, quantity int,"
            + " amount decimal(10,2), ordered_at timestamp, note string";

    private WriterBenchmark() {}

    /** Takes a JDBC URL, a table, its key's type, a CSV file, and the number of runs. */
    public static void main(String[] args) throws SQLException {
        String url = args[0];
        String table = args[1];
        SparkSession spark = SparkSession.builder().getOrCreate();
        Dataset<Row> orders = spark.read()
                .schema("order_id " + args[2] + ", " + COLUMNS)
                .option("header", "true")
                .option("escape", "\"")
                .option("mode", "FAILFAST")
                .option("multiLine", "true")
                .csv(args[3])
                // A partition for each core, with the rows in the file's order.
                .withColumn("place", functions.monotonically_increasing_id())
                .repartitionByRange(Runtime.getRuntime().availableProcessors(), functions.col("place"))
                .sortWithinPartitions("place")
                .drop("place")
                .cache();
        orders.count();
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement()) {
            // Run 0 warms the JVM up for both.
            for (int run = 0; run <= Integer.parseInt(args[4]); run++) {
                for (String format : List.of("jdbc", "lading")) {
                    statement.execute("TRUNCATE TABLE " + table);
                    long start = System.nanoTime();
                    (run == 0 ? orders.sample(0.03, 1) : orders)
                            .write()
                            .format(format)
                            .option("url", url)
                            .option("dbtable", table)
                            .option("batchsize", 10_000)
                            .mode("append")
                            .save();
                    double seconds = (System.nanoTime() - start) / 1e9;
                    try (ResultSet sum = statement.executeQuery("CHECKSUM TABLE " + table)) {
                        if (sum.next() && run > 0) {
                            System.out.println(format + " " + seconds + " " + sum.getString(2));
                        }
                    }
                }
            }
        }
        spark.stop();
    }
}
