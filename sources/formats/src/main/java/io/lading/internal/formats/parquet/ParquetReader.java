package io.lading.internal.formats.parquet;

import io.lading.internal.formats.RandomAccessInput;
import io.lading.internal.source.typed.DecodeFailures;
import io.lading.internal.source.typed.RowDecoder;
import io.lading.internal.source.typed.TypedReader;
import io.lading.spi.FileSplit;
import io.lading.spi.InputFile;
import io.lading.spi.RowReader;
import io.lading.spi.TypedField;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.RowGroup;

/** A Parquet file. Each pass reads the footer anew, so that a folder's footers are never all in memory. */
final class ParquetReader extends TypedReader {
    private final InputFile file;
    private final List<TypedField> fields;
    private final FileSplit split;

    private ParquetReader(InputFile file, List<TypedField> fields, FileSplit split) {
        super(file, ParquetFormat.TITLE, fields);
        this.file = file;
        this.fields = fields;
        this.split = split;
    }

    static ParquetReader open(InputFile file) throws IOException {
        try (RandomAccessInput bytes = new RandomAccessInput(file)) {
            return new ParquetReader(
                    file, new ParquetSchema(ParquetFooter.read(bytes)).fields(), new FileSplit(1, FileSplit.END, 1));
        }
    }

    @Override
    protected RowDecoder decoder() throws IOException {
        RandomAccessInput bytes = new RandomAccessInput(file);
        try {
            return new ParquetDecoder(bytes, ParquetFooter.read(bytes), split);
        } catch (IOException | RuntimeException e) {
            bytes.close();
            throw e;
        }
    }

    /** Whole row groups, by their size unpacked. */
    @Override
    public List<FileSplit> splits(long bytes) {
        List<RowGroup> groups = DecodeFailures.explained(file, ParquetFormat.TITLE, () -> {
            try (RandomAccessInput whole = new RandomAccessInput(file)) {
                return ParquetFooter.read(whole).metadata().row_groups;
            }
        });
        List<FileSplit> splits = new ArrayList<>();
        long from = 1;
        long row = 1;
        long taken = 0;
        for (RowGroup group : groups) {
            if (taken >= bytes && row > from) {
                splits.add(new FileSplit(from, row, from));
                from = row;
                taken = 0;
            }
            row += group.num_rows;
            taken += group.total_byte_size;
        }
        splits.add(new FileSplit(from, FileSplit.END, from));
        return splits;
    }

    @Override
    public RowReader within(FileSplit rowGroups) {
        return new ParquetReader(file, fields, rowGroups);
    }
}
