package io.lading.internal.formats.parquet;

import io.lading.internal.formats.RandomAccessInput;
import io.lading.internal.source.typed.RowDecoder;
import io.lading.internal.source.typed.TypedBatch;
import io.lading.spi.FileSplit;
import io.lading.spi.ValueBuffer;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.parquet.VersionParser;
import org.apache.parquet.format.RowGroup;
import org.jspecify.annotations.Nullable;

/** Reads row group after row group, with one page of each column in memory. */
final class ParquetDecoder implements RowDecoder {
    /** Shared among the columns. Long reads save requests to a remote store. */
    private static final int READ_AHEAD_BYTES = 16 << 20;

    private final RandomAccessInput file;
    private final ValueAssembler[] columns;
    private final List<LeafColumn> leaves;
    private final Iterator<RowGroup> groups;
    private final VersionParser.@Nullable ParsedVersion writer;
    private final long totalRows;
    private final long endRow;
    private long row;
    private long groupEnd;

    ParquetDecoder(RandomAccessInput file, ParquetFooter footer, FileSplit split) throws IOException {
        endRow = split.to();
        this.file = file;
        ParquetSchema schema = new ParquetSchema(footer);
        columns = schema.columns().toArray(new ValueAssembler[0]);
        leaves = schema.leaves();
        writer = footer.writer();
        groups = footer.metadata().row_groups.iterator();
        totalRows = footer.metadata().row_groups.stream()
                .mapToLong(RowGroup::getNum_rows)
                .sum();
        // Some writers leave the file's own count at zero.
        if (footer.metadata().num_rows != 0 && footer.metadata().num_rows != totalRows) {
            throw new IOException("its row groups do not add up to its rows");
        }
        while (row + 1 < split.from()) {
            row += groups.next().num_rows;
        }
        groupEnd = row;
    }

    @Override
    public long readRow(TypedBatch batch) throws IOException {
        while (row == groupEnd) {
            for (LeafColumn leaf : leaves) {
                leaf.finish();
            }
            if (!groups.hasNext() || row + 1 >= endRow) {
                return 0;
            }
            start(groups.next());
        }
        ValueBuffer out = batch.values();
        for (ValueAssembler column : columns) {
            batch.endCell(column.read(out));
        }
        return ++row;
    }

    private void start(RowGroup group) throws IOException {
        if (group.num_rows < 0 || group.columns.size() != leaves.size()) {
            throw new IOException("a row group does not fit the schema");
        }
        groupEnd += group.num_rows;
        AtomicLong heldBytes = new AtomicLong();
        for (int i = 0; i < leaves.size() && group.num_rows > 0; i++) {
            ColumnChunkPages pages =
                    new ColumnChunkPages(file, group.columns.get(i), READ_AHEAD_BYTES / leaves.size(), heldBytes);
            leaves.get(i).start(pages, writer);
        }
    }

    @Override
    public double fractionRead() {
        return (double) row / totalRows;
    }

    @Override
    public void close() {
        file.close();
    }
}
