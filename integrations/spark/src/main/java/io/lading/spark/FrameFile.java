package io.lading.spark;

import io.lading.LadingException;
import io.lading.StoppedException;
import io.lading.internal.source.typed.RowDecoder;
import io.lading.internal.source.typed.TypedBatch;
import io.lading.internal.source.typed.TypedReader;
import io.lading.spi.InputFile;
import io.lading.spi.RowReader;
import io.lading.spi.TypedField;
import java.io.InputStream;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.UUID;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** What stands for a file where rows come from a DataFrame. No two are the same input. */
final class FrameFile implements InputFile {
    private static final String NAME = "DataFrame";

    /** Its size is not known, so it passes for too large to be read once more only for advice. */
    private static final long SIZE = 1L << 31;

    private final String id = UUID.randomUUID().toString().replace("-", "");
    private final StructType schema;
    private final Supplier<Iterator<InternalRow>> opener;

    FrameFile(StructType schema, Supplier<Iterator<InternalRow>> opener) {
        this.schema = schema;
        this.opener = opener;
    }

    @Override
    public RowReader rows() {
        List<TypedField> fields = Arrays.stream(schema.fields())
                .map(field -> new TypedField(field.name(), Spellings.declared(field)))
                .toList();
        return new TypedReader(this, NAME, fields) {
            @Override
            protected RowDecoder decoder() {
                return new Decoder(Spellings.of(schema), opener.get());
            }

            @Override
            public boolean liesElsewhere() {
                return true;
            }
        };
    }

    private static final class Decoder implements RowDecoder {
        private final Spellings.Spelling[] spellings;
        private final Iterator<InternalRow> rows;
        private long number;

        Decoder(Spellings.Spelling[] spellings, Iterator<InternalRow> rows) {
            this.spellings = spellings;
            this.rows = rows;
        }

        @Override
        public long readRow(TypedBatch batch) {
            InternalRow row = nextRow();
            if (row == null) {
                return 0;
            }
            for (int field = 0; field < spellings.length; field++) {
                batch.endCell(spellings[field].orNull(row, field, batch.values()));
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
    public @Nullable Path folder() {
        return null;
    }

    @Override
    public long size() {
        return SIZE;
    }

    @Override
    public String fingerprint() {
        return id;
    }

    @Override
    public InputStream open() {
        throw new UnsupportedOperationException("A DataFrame has rows, and no bytes");
    }

    @Override
    public SeekableByteChannel openChannel() {
        throw new UnsupportedOperationException("A DataFrame has rows, and no bytes");
    }
}
