package io.lading.spark;

import io.lading.StoppedException;
import io.lading.cluster.PacketDataset;
import io.lading.cluster.PacketIterator;
import io.lading.cluster.RowPacket;
import io.lading.spi.ValueBuffer;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.Platform;
import org.jspecify.annotations.Nullable;

/** A DataFrame's rows on the executors' disks, for a load that reads them twice. Each pass sees the same rows, or fails. */
final class PersistedRows {
    private static final int PACKET_BYTES = 256 << 10;

    /** Runs in a task. */
    interface RowFunction extends Serializable {
        PacketIterator apply(int partition, Iterator<InternalRow> rows);
    }

    private final PacketDataset packets;
    private final int fields;
    private final long[] bytes;
    private final long[] hashes;

    private PersistedRows(PacketDataset packets, int fields) {
        this.packets = packets;
        this.fields = fields;
        List<long[]> totals = packets.map((partition, stored) -> sizeAndHash(stored, fields)).fetchAll().stream()
                .map(result -> RowPacket.object(result, long[].class))
                .toList();
        bytes = totals.stream().mapToLong(total -> total[0]).toArray();
        hashes = totals.stream().mapToLong(total -> total[1]).toArray();
    }

    static PersistedRows of(SparkSession spark, JavaRDD<InternalRow> rows, StructType schema) {
        PacketDataset packets = mapRows(spark, rows, (partition, computed) -> toPackets(partition, computed, schema))
                .persist();
        try {
            return new PersistedRows(packets, schema.length());
        } catch (RuntimeException e) {
            packets.unpersist();
            throw e;
        }
    }

    /** Applies the function to rows as they are computed, and persists none. */
    static PacketDataset mapRows(SparkSession spark, JavaRDD<InternalRow> rows, RowFunction function) {
        return new RddPacketDataset(
                spark,
                rows.mapPartitionsWithIndex(
                        (partition, computed) -> new TaskPacketIterator(function.apply(partition, computed)), false));
    }

    PacketDataset map(RowFunction function) {
        long[] expected = hashes;
        int width = fields;
        return packets.map(
                (partition, stored) -> function.apply(partition, new RowIterator(stored, width, expected[partition])));
    }

    /** All rows, on the driver. */
    Iterator<InternalRow> fetch() {
        return new RowIterator(
                packets.fetchInOrder(bytes), fields, Arrays.stream(hashes).sum());
    }

    void unpersist() {
        packets.unpersist();
    }

    /** Each row has its size before it and four bytes after it, which keeps its words aligned. */
    private static PacketIterator toPackets(int partition, Iterator<InternalRow> rows, StructType schema) {
        UnsafeProjection projection = UnsafeProjection.create(schema);
        ValueBuffer out = new ValueBuffer(Integer.MAX_VALUE - PACKET_BYTES, "a row takes");
        return () -> {
            out.setLength(0);
            while (out.length() < PACKET_BYTES && rows.hasNext()) {
                InternalRow next = rows.next();
                UnsafeRow row = next instanceof UnsafeRow unsafe ? unsafe : projection.apply(next);
                int at = out.extend(row.getSizeInBytes() + Long.BYTES);
                Platform.putInt(out.bytes(), Platform.BYTE_ARRAY_OFFSET + (long) at, row.getSizeInBytes());
                row.writeToMemory(out.bytes(), Platform.BYTE_ARRAY_OFFSET + (long) at + Integer.BYTES);
            }
            return out.length() == 0 ? null : RowPacket.of(partition, out.bytes(), out.length());
        };
    }

    private static PacketIterator sizeAndHash(PacketIterator packets, int fields) {
        RowIterator rows = new RowIterator(packets, fields, null);
        while (rows.hasNext()) {
            rows.next();
        }
        return PacketIterator.of(List.of(RowPacket.ofObject(new long[] {rows.bytes, rows.hash})));
    }

    private static final class RowIterator implements Iterator<InternalRow> {
        private final PacketIterator packets;
        private final UnsafeRow row;
        private final @Nullable Long expected;
        private byte[] packet = {};
        private int at;
        private long bytes;
        private long hash;

        RowIterator(PacketIterator packets, int fields, @Nullable Long expected) {
            this.packets = packets;
            this.expected = expected;
            row = new UnsafeRow(fields);
        }

        @Override
        public boolean hasNext() {
            byte[] more = at < packet.length ? null : packets.next();
            if (more != null) {
                packet = more;
                at = RowPacket.HEADER_BYTES;
                bytes += packet.length - at;
            }
            if (at == packet.length && expected != null && expected != hash) {
                throw new StoppedException(
                        "Spark lost some of the DataFrame's rows, and they differed when it computed them again.",
                        null);
            }
            return at < packet.length;
        }

        @Override
        public InternalRow next() {
            long start = Platform.BYTE_ARRAY_OFFSET + (long) at;
            int size = Platform.getInt(packet, start);
            row.pointTo(packet, start + Integer.BYTES, size);
            at += size + Long.BYTES;
            hash += row.hashCode();
            return row;
        }
    }
}
