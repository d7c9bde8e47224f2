package io.lading.spark.tests;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.lading.testkit.TestDatabase;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** What the tests' writes have in common. */
final class Writes {
    static final String BY_CLUSTER = "The cluster wrote the work table.";

    private Writes() {}

    static Dataset<Row> sql(String query) {
        return Cluster.shared().spark.sql(query);
    }

    /** The options for table {@code t}. */
    static Map<String, String> into(TestDatabase db) {
        return Map.of("url", jdbcUrl(db), "dbtable", "t", "user", "root");
    }

    static String jdbcUrl(TestDatabase db) {
        return "jdbc:mysql://127.0.0.1:" + db.server().port() + "/" + db.name();
    }

    static DataFrameWriter<Row> writer(Dataset<Row> data, TestDatabase db) {
        return data.write().format("lading").options(into(db));
    }

    /** Saves, and returns the bill. */
    static JsonNode save(DataFrameWriter<Row> writer) {
        Path bill = Cluster.shared().home.resolve("bill.json");
        writer.option("bill", bill.toString()).save();
        return json(Cluster.read(bill));
    }

    static JsonNode json(String text) {
        try {
            return new ObjectMapper().readTree(text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Those of a bill's counts that are not 0. */
    static String counts(JsonNode bill) {
        return Stream.of("read", "inserted", "updated", "deleted", "skipped", "rejected", "removed")
                .filter(name -> bill.get(name).asLong() != 0)
                .map(name -> name + " " + bill.get(name))
                .collect(Collectors.joining(", "));
    }

    /** A query's rows, with commas between values and spaces between rows. */
    static String rows(TestDatabase db, String query) {
        return db.rows(query).stream().map(row -> String.join(",", row)).collect(Collectors.joining(" "));
    }
}
