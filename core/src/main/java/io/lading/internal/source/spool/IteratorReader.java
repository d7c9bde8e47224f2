package io.lading.internal.source.spool;

import io.lading.LadingException;
import io.lading.StoppedException;
import io.lading.WrongCallException;
import io.lading.internal.source.typed.RowDecoder;
import io.lading.internal.source.typed.TypedBatch;
import io.lading.internal.source.typed.TypedReader;
import io.lading.spi.CellKind;
import io.lading.spi.SourcePart;
import io.lading.spi.TypedField;
import io.lading.spi.ValueBuffer;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads rows of Java values from an iterator that the caller's code supplies. */
public final class IteratorReader extends TypedReader {
    private final List<TypedField> fields;
    private final Supplier<? extends Iterator<@Nullable Object[]>> opener;

    public IteratorReader(
            SourcePart part, List<TypedField> fields, Supplier<? extends Iterator<@Nullable Object[]>> opener) {
        super(part, JavaValues.DESCRIPTION, fields);
        this.fields = fields;
        this.opener = opener;
    }

    @Override
    protected RowDecoder decoder() {
        try {
            return new Decoder(opener.get());
        } catch (RuntimeException e) {
            throw stopped(e);
        }
    }

    /** A failure of the caller's code is no sign of a damaged file, which is what it would be taken for. */
    private LadingException stopped(Exception cause) {
        return cause instanceof LadingException known
                ? known
                : new StoppedException("Cannot read " + part().name() + ": " + cause, cause);
    }

    private final class Decoder implements RowDecoder {
        private final Iterator<@Nullable Object[]> rows;
        private long number;

        Decoder(Iterator<@Nullable Object[]> rows) {
            this.rows = rows;
        }

        @Override
        public long readRow(TypedBatch batch) {
            @Nullable Object[] values;
            try {
                if (!rows.hasNext()) {
                    return 0;
                }
                values = Objects.requireNonNull(rows.next(), "a row is null");
            } catch (RuntimeException e) {
                throw stopped(e);
            }
            number++;
            if (values.length != fields.size()) {
                throw usageError("has " + values.length + " values for " + fields.size() + " fields.");
            }
            for (int field = 0; field < values.length; field++) {
                batch.endCell(append(field, values[field], batch.values()));
            }
            return number;
        }

        private CellKind append(int field, @Nullable Object value, ValueBuffer out) {
            if (value == null || value == RowSpool.ABSENT) {
                return value == null ? CellKind.NULL : CellKind.ABSENT;
            }
            JavaValues.ValueFormat format = JavaValues.of(value);
            if (format == null) {
                throw usageError(JavaValues.unsupported(value, fields.get(field).name()));
            }
            return format.formatter().apply(value, out);
        }

        private LadingException usageError(String predicate) {
            return new WrongCallException("Row " + number + " of " + part().name() + " " + predicate);
        }

        @Override
        public double fractionRead() {
            return 0;
        }

        @Override
        public void close() {
            try {
                if (rows instanceof AutoCloseable resource) {
                    resource.close();
                }
            } catch (Exception e) {
                throw stopped(e);
            }
        }
    }
}
