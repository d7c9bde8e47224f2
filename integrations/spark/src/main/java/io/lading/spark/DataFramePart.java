package io.lading.spark;

import io.lading.LadingException;
import io.lading.StoppedException;
import io.lading.internal.source.typed.RowDecoder;
import io.lading.internal.source.typed.TypedBatch;
import io.lading.internal.source.typed.TypedReader;
import io.lading.spi.ReadRequest;
import io.lading.spi.RowReader;
import io.lading.spi.SourcePart;
import io.lading.spi.TypedField;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.UUID;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** A DataFrame's rows as a part of a source. No two are the same input. */
final class DataFramePart implements SourcePart {
    private static final String NAME = "DataFrame";

    private final String id = UUID.randomUUID().toString().replace("-", "");
    private final StructType schema;
    private final Supplier<Iterator<InternalRow>> opener;

    DataFramePart(StructType schema, Supplier<Iterator<InternalRow>> opener) {
        this.schema = schema;
        this.opener = opener;
    }

    @Override
    public RowReader open(ReadRequest request) {
        List<TypedField> fields = Arrays.stream(schema.fields())
                .map(field -> new TypedField(field.name(), SparkTypes.declared(field)))
                .toList();
        return new TypedReader(this, NAME, fields) {
            @Override
            protected RowDecoder decoder() {
                return new Decoder(SparkTypes.of(schema), opener.get());
            }

            @Override
            public boolean isOnCluster() {
                return true;
            }
        };
    }

    private static final class Decoder implements RowDecoder {
        private final SparkTypes.CellWriter[] writers;
        private final Iterator<InternalRow> rows;
        private long number;

        Decoder(SparkTypes.CellWriter[] writers, Iterator<InternalRow> rows) {
            this.writers = writers;
            this.rows = rows;
        }

        @Override
        public long readRow(TypedBatch batch) {
            InternalRow row = nextRow();
            if (row == null) {
                return 0;
            }
            for (int field = 0; field < writers.length; field++) {
                batch.endCell(writers[field].orNull(row, field, batch.values()));
            }
            return ++number;
        }

        /** A failure of the query, checked or not, is Spark's to try again, and no sign of a damaged file. */
        private @Nullable InternalRow nextRow() {
            try {
                return rows.hasNext() ? rows.next() : null;
            } catch (Exception | OutOfMemoryError | StackOverflowError | AssertionError e) {
                throw new StoppedException(
                        e instanceof LadingException ? String.valueOf(e.getMessage()) : e.toString(), e);
            }
        }

        @Override
        public double fractionRead() {
            return 0;
        }

        @Override
        public void close() {}
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public String tableName() {
        return NAME;
    }

    @Override
    public String address() {
        return NAME + ":" + id;
    }

    @Override
    public String fingerprint() {
        return id;
    }

    @Override
    public boolean hasStableFingerprint() {
        return false;
    }
}
