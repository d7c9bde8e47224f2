package io.lading.cluster;

import io.lading.LadingException;
import io.lading.StoppedException;
import io.lading.internal.source.typed.RowDecoder;
import io.lading.internal.source.typed.TypedBatch;
import io.lading.internal.source.typed.TypedReader;
import io.lading.spi.ReadRequest;
import io.lading.spi.RowReader;
import io.lading.spi.SourcePart;
import io.lading.spi.TypedField;
import java.util.List;
import java.util.UUID;
import java.util.function.Supplier;

/** A {@link ClusterSource}'s rows, or one partition of them, as a part of a source. No two are the same input. */
final class ClusterSourcePart implements SourcePart {

    private final String id = UUID.randomUUID().toString().replace("-", "");
    private final String name;
    private final List<TypedField> fields;
    private final Supplier<RowCursor> opener;

    ClusterSourcePart(String name, List<TypedField> fields, Supplier<RowCursor> opener) {
        this.name = name;
        this.fields = fields;
        this.opener = opener;
    }

    @Override
    public RowReader open(ReadRequest request) {
        return new TypedReader(this, name, fields) {
            @Override
            protected RowDecoder decoder() {
                return new Decoder(fields.size(), opener.get());
            }

            @Override
            public boolean isSlowToStart() {
                return true;
            }
        };
    }

    private static final class Decoder implements RowDecoder {
        private final int fields;
        private final RowCursor rows;
        private long number;

        Decoder(int fields, RowCursor rows) {
            this.fields = fields;
            this.rows = rows;
        }

        @Override
        public long readRow(TypedBatch batch) {
            if (!nextRow()) {
                return 0;
            }
            for (int field = 0; field < fields; field++) {
                batch.endCell(rows.write(field, batch.values()));
            }
            return ++number;
        }

        /** A failure of the query, checked or not, is the engine's to retry, and no sign of a damaged file. */
        private boolean nextRow() {
            try {
                return rows.next();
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
        return name;
    }

    @Override
    public String tableName() {
        return name;
    }

    @Override
    public String address() {
        return name + ":" + id;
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
