package io.lading.spark;

import io.lading.Bill;
import io.lading.Lading;
import io.lading.LoadJob;
import io.lading.MultiTableBill;
import io.lading.MultiTableJob;
import io.lading.cli.EmbeddedCli;
import io.lading.cli.commands.TableLoader;
import io.lading.cluster.ClusterLoad;
import io.lading.cluster.PacketDataset;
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
        int status = EmbeddedCli.run(List.of(args), main.new ClusterLoader());
        if (main.spark != null) {
            main.spark.stop();
        }
        // YARN takes any exit for a failure.
        if (status != 0) {
            System.exit(status);
        }
    }

    private final class ClusterLoader implements TableLoader {
        @Override
        public Bill load(Lading lading, LoadJob job) {
            return ClusterLoad.loadFiles(lading, job, this::parallelize);
        }

        @Override
        public MultiTableBill load(Lading lading, MultiTableJob job) {
            return ClusterLoad.loadFiles(lading, job, this::parallelize);
        }

        private PacketDataset parallelize(List<byte[]> packets) {
            return RddPacketDataset.parallelize(spark(), packets);
        }
    }

    /** Tables that load side by side ask for it from several threads. */
    private synchronized SparkSession spark() {
        if (spark == null) {
            spark = SparkSession.builder().getOrCreate();
        }
        return spark;
    }
}
