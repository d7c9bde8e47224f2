package io.lading.internal.formats.parquet;

import io.lading.spi.CellKind;
import io.lading.spi.ValueBuffer;
import java.io.IOException;
import org.apache.parquet.VersionParser;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.impl.ColumnReaderImpl;
import org.apache.parquet.io.api.PrimitiveConverter;
import org.jspecify.annotations.Nullable;

/** One stored column. */
final class LeafColumn implements ValueAssembler {
    private final ColumnDescriptor descriptor;
    private final PrimitiveDecoder decoder;
    private final int definedLevel;
    private @Nullable ColumnReader reader;
    private long remaining;

    LeafColumn(ColumnDescriptor descriptor, PrimitiveDecoder decoder) {
        this.descriptor = descriptor;
        this.decoder = decoder;
        definedLevel = descriptor.getMaxDefinitionLevel();
    }

    void start(ColumnChunkPages pages, VersionParser.@Nullable ParsedVersion writer) {
        remaining = pages.getTotalValueCount();
        // Values are fetched from the reader, which looks them up in the dictionary, so the converter is never called.
        reader = new ColumnReaderImpl(descriptor, pages, new PrimitiveConverter() {}, writer);
    }

    void finish() throws IOException {
        if (remaining != 0) {
            throw new IOException("a column has more values than its row group has rows");
        }
        reader = null;
    }

    int definitionLevel() throws IOException {
        return current().getCurrentDefinitionLevel();
    }

    int repetitionLevel() throws IOException {
        return remaining == 0 ? 0 : current().getCurrentRepetitionLevel();
    }

    /** Moves past the entry that stands for a NULL or empty parent. */
    void skip() throws IOException {
        current().consume();
        remaining--;
    }

    @Override
    public CellKind read(ValueBuffer out) throws IOException {
        ColumnReader values = current();
        CellKind kind = values.getCurrentDefinitionLevel() < definedLevel ? CellKind.NULL : decoder.decode(values, out);
        values.consume();
        remaining--;
        return kind;
    }

    private ColumnReader current() throws IOException {
        if (reader == null || remaining <= 0) {
            throw new IOException("a column has fewer values than its row group has rows");
        }
        return reader;
    }
}
