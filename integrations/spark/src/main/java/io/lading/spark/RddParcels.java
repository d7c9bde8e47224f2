package io.lading.spark;

import io.lading.StoppedException;
import io.lading.internal.cluster.PacketDataset;
import io.lading.internal.cluster.PartWriter;
import io.lading.internal.cluster.RowPacket;
import io.lading.internal.cluster.WriteTask;
import io.lading.internal.job.WorkerPool;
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

/** Parcels as an RDD, with a partition for each share. Only bytes and longs pass Spark's serializer, whichever it is. */
record RddParcels(SparkSession spark, JavaRDD<byte[]> rdd) implements PacketDataset {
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

    /** A share for each parcel. */
    static PacketDataset deal(SparkSession spark, List<byte[]> parcels) {
        return new RddParcels(
                spark, JavaSparkContext.fromSparkContext(spark.sparkContext()).parallelize(parcels, parcels.size()));
    }

    @Override
    public int shares() {
        return run(rdd::getNumPartitions);
    }

    @Override
    public PacketDataset map(Work work) {
        return new RddParcels(
                spark,
                rdd.mapPartitionsWithIndex(
                        (share, parcels) -> new Drain(work.on(share, () -> parcels.hasNext() ? parcels.next() : null)),
                        false));
    }

    @Override
    public PacketDataset keep() {
        return new RddParcels(spark, rdd.setName("Lading's rows").persist(StorageLevel.DISK_ONLY()));
    }

    @Override
    public void release() {
        if (!spark.sparkContext().isStopped()) {
            rdd.unpersist(false);
        }
    }

    @Override
    public PacketDataset regroup(int parts) {
        return new RddParcels(
                spark,
                rdd.mapToPair(parcel -> new Tuple2<>(RowPacket.address(parcel), parcel))
                        .repartitionAndSortWithinPartitions(new ByPart(parts))
                        .values());
    }

    @Override
    public List<byte[]> fetch(int... shares) {
        return shares.length == 0
                ? List.of()
                : run(() -> Arrays.stream(rdd.collectPartitions(shares))
                        .flatMap(List::stream)
                        .toList());
    }

    @Override
    public List<PartWriter.Trouble> deliver(WriteTask consignment, int writers) {
        return run(() ->
                PartsTable.write(spark.createDataset(rdd.coalesce(writers).rdd(), Encoders.BINARY()), consignment));
    }

    static <T> T run(Callable<T> job) {
        try {
            return job.call();
        } catch (InterruptedException e) {
            throw WorkerPool.stopped(e);
        } catch (Exception e) {
            Throwable root = e;
            while (root.getCause() != null) {
                root = root.getCause();
            }
            String failure = sentence(e);
            throw new StoppedException(
                    "Spark's job failed: "
                            + (failure.contains(sentence(root)) ? failure : failure + " The cause: " + sentence(root)),
                    e);
        }
    }

    /** The rest of Spark's message is a stack trace, which the cause keeps. */
    private static String sentence(Throwable failure) {
        String first = Objects.toString(failure.getMessage(), failure.toString())
                .lines()
                .findFirst()
                .orElse("");
        return first.endsWith(".") ? first : first + ".";
    }
}
