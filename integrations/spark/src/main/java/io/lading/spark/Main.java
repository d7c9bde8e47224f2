package io.lading.spark;

import io.lading.Bill;
import io.lading.Lading;
import io.lading.LoadJob;
import io.lading.cli.EmbeddedCli;
import io.lading.cluster.ClusterLoad;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** What {@code spark-submit} runs: the {@code lading} command, whose loads read their files across the executors. */
public final class Main {
    private static final String COMMAND_LINE = "sun.java.command";

    private @Nullable SparkSession spark;

    private Main() {}

    public static void main(String[] args) {
        // Spark copies this to its web UI and event log, and a password may be anywhere in it.
        System.setProperty(COMMAND_LINE, Main.class.getName());
        Main main = new Main();
        int status = EmbeddedCli.run(List.of(args), main::load);
        if (main.spark != null) {
            main.spark.stop();
        }
        // YARN takes any exit for a failure.
        if (status != 0) {
            System.exit(status);
        }
    }

    private Bill load(Lading lading, LoadJob job) {
        return ClusterLoad.loadFiles(lading, job, packets -> RddPacketDataset.parallelize(spark(), packets));
    }

    private SparkSession spark() {
        if (spark == null) {
            spark = SparkSession.builder().getOrCreate();
        }
        return spark;
    }
}
