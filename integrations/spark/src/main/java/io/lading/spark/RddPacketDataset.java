package io.lading.spark;

import io.lading.StoppedException;
import io.lading.cluster.PacketDataset;
import io.lading.cluster.RowPacket;
import io.lading.cluster.WriteTask;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.apache.spark.Partitioner;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.storage.StorageLevel;
import scala.Tuple2;

/** Packets as an RDD. Only byte arrays and longs pass through Spark's serializer, so any serializer will do. */
record RddPacketDataset(SparkSession spark, JavaRDD<byte[]> rdd) implements PacketDataset {
    private static final class ByPart extends Partitioner {
        private static final long serialVersionUID = 1L;

        private final int parts;

        ByPart(int parts) {
            this.parts = parts;
        }

        @Override
        public int numPartitions() {
            return parts;
        }

        @Override
        public int getPartition(Object address) {
            return RowPacket.part((Long) address);
        }
    }

    /** A dataset with one partition for each packet. */
    static PacketDataset parallelize(SparkSession spark, List<byte[]> packets) {
        return new RddPacketDataset(
                spark, JavaSparkContext.fromSparkContext(spark.sparkContext()).parallelize(packets, packets.size()));
    }

    @Override
    public int partitions() {
        return run(rdd::getNumPartitions);
    }

    @Override
    public PacketDataset map(PartitionFunction function) {
        return new RddPacketDataset(
                spark,
                rdd.mapPartitionsWithIndex(
                        (partition, packets) -> new TaskPacketIterator(
                                function.apply(partition, () -> packets.hasNext() ? packets.next() : null)),
                        false));
    }

    @Override
    public PacketDataset persist() {
        return new RddPacketDataset(spark, rdd.setName("Lading's rows").persist(StorageLevel.DISK_ONLY()));
    }

    @Override
    public void unpersist() {
        if (!spark.sparkContext().isStopped()) {
            rdd.unpersist(false);
        }
    }

    @Override
    public PacketDataset repartition(int parts) {
        return new RddPacketDataset(
                spark,
                rdd.mapToPair(packet -> new Tuple2<>(RowPacket.address(packet), packet))
                        .repartitionAndSortWithinPartitions(new ByPart(parts))
                        .values());
    }

    @Override
    public List<byte[]> fetch(int... partitions) {
        return partitions.length == 0
                ? List.of()
                : run(() -> Arrays.stream(rdd.collectPartitions(partitions))
                        .flatMap(List::stream)
                        .toList());
    }

    @Override
    public List<byte[]> write(WriteTask task, int writers) {
        return run(() ->
                PartWriteTable.write(spark.createDataset(rdd.coalesce(writers).rdd(), Encoders.BINARY()), task));
    }

    /** Runs a Spark job, and turns its failure into one that the load can put in its bill. */
    static <T> T run(Callable<T> job) {
        try {
            return job.call();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new StoppedException("Stopped on request.", e);
        } catch (Exception e) {
            Throwable root = e;
            while (root.getCause() != null) {
                root = root.getCause();
            }
            String failure = firstLine(e);
            throw new StoppedException(
                    "Spark's job failed: "
                            + (failure.contains(firstLine(root))
                                    ? failure
                                    : failure + " The cause: " + firstLine(root)),
                    e);
        }
    }

    /** The rest of Spark's message is a stack trace, which the cause keeps. */
    private static String firstLine(Throwable failure) {
        String first = Objects.toString(failure.getMessage(), failure.toString())
                .lines()
                .findFirst()
                .orElse("");
        return first.endsWith(".") ? first : first + ".";
    }
}
