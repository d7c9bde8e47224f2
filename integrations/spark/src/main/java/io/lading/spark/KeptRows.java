package io.lading.spark;

import io.lading.StoppedException;
import io.lading.internal.cluster.PacketDataset;
import io.lading.internal.cluster.PacketFetcher;
import io.lading.internal.cluster.PacketIterator;
import io.lading.internal.cluster.RowPacket;
import io.lading.internal.source.typed.ValueBuffer;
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
final class KeptRows {
    private static final int PARCEL_BYTES = 256 << 10;

    /** Runs where a partition is. */
    interface Work extends Serializable {
        PacketIterator on(int share, Iterator<InternalRow> rows);
    }

    private final PacketDataset parcels;
    private final int fields;
    private final long[] bytes;
    private final long[] hashes;

    private KeptRows(PacketDataset parcels, int fields) {
        this.parcels = parcels;
        this.fields = fields;
        List<long[]> measures = parcels.map((share, some) -> measure(some, fields)).fetchAll().stream()
                .map(reply -> RowPacket.object(reply, long[].class))
                .toList();
        bytes = measures.stream().mapToLong(measure -> measure[0]).toArray();
        hashes = measures.stream().mapToLong(measure -> measure[1]).toArray();
    }

    static KeptRows of(SparkSession spark, JavaRDD<InternalRow> rows, StructType schema) {
        PacketDataset parcels =
                over(spark, rows, (share, some) -> pack(share, some, schema)).keep();
        try {
            return new KeptRows(parcels, schema.length());
        } catch (RuntimeException e) {
            parcels.release();
            throw e;
        }
    }

    /** Works on rows as they are computed, and keeps none. */
    static PacketDataset over(SparkSession spark, JavaRDD<InternalRow> rows, Work work) {
        return new RddParcels(
                spark, rows.mapPartitionsWithIndex((share, some) -> new Drain(work.on(share, some)), false));
    }

    PacketDataset map(Work work) {
        long[] expected = hashes;
        int width = fields;
        return parcels.map((share, some) -> work.on(share, new Rows(some, width, expected[share])));
    }

    /** All rows, on the driver. */
    Iterator<InternalRow> fetch() {
        return new Rows(
                new PacketFetcher(parcels, bytes), fields, Arrays.stream(hashes).sum());
    }

    void release() {
        parcels.release();
    }

    /** Each row has its size before it and four bytes after it, which keeps its words aligned. */
    private static PacketIterator pack(int share, Iterator<InternalRow> rows, StructType schema) {
        UnsafeProjection projection = UnsafeProjection.create(schema);
        ValueBuffer out = new ValueBuffer(Integer.MAX_VALUE - PARCEL_BYTES, "a row takes");
        return () -> {
            out.setLength(0);
            while (out.length() < PARCEL_BYTES && rows.hasNext()) {
                InternalRow next = rows.next();
                UnsafeRow row = next instanceof UnsafeRow unsafe ? unsafe : projection.apply(next);
                int at = out.extend(row.getSizeInBytes() + Long.BYTES);
                Platform.putInt(out.bytes(), Platform.BYTE_ARRAY_OFFSET + (long) at, row.getSizeInBytes());
                row.writeToMemory(out.bytes(), Platform.BYTE_ARRAY_OFFSET + (long) at + Integer.BYTES);
            }
            return out.length() == 0 ? null : RowPacket.of(share, out.bytes(), out.length());
        };
    }

    private static PacketIterator measure(PacketIterator parcels, int fields) {
        Rows rows = new Rows(parcels, fields, null);
        while (rows.hasNext()) {
            rows.next();
        }
        return PacketIterator.of(List.of(RowPacket.ofObject(new long[] {rows.bytes, rows.hash})));
    }

    private static final class Rows implements Iterator<InternalRow> {
        private final PacketIterator parcels;
        private final UnsafeRow row;
        private final @Nullable Long expected;
        private byte[] parcel = {};
        private int at;
        private long bytes;
        private long hash;

        Rows(PacketIterator parcels, int fields, @Nullable Long expected) {
            this.parcels = parcels;
            this.expected = expected;
            row = new UnsafeRow(fields);
        }

        @Override
        public boolean hasNext() {
            byte[] more = at < parcel.length ? null : parcels.next();
            if (more != null) {
                parcel = more;
                at = RowPacket.HEADER_BYTES;
                bytes += parcel.length - at;
            }
            if (at == parcel.length && expected != null && expected != hash) {
                throw new StoppedException(
                        "Spark lost some of the DataFrame's rows, and they came out otherwise when it computed them again.",
                        null);
            }
            return at < parcel.length;
        }

        @Override
        public InternalRow next() {
            long start = Platform.BYTE_ARRAY_OFFSET + (long) at;
            int size = Platform.getInt(parcel, start);
            row.pointTo(parcel, start + Integer.BYTES, size);
            at += size + Long.BYTES;
            hash += row.hashCode();
            return row;
        }
    }
}
