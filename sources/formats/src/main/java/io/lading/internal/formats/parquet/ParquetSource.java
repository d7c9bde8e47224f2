package io.lading.internal.formats.parquet;

import io.lading.internal.formats.FileBytes;
import io.lading.internal.input.InputFile;
import io.lading.internal.input.RowSource;
import io.lading.internal.input.Stretch;
import io.lading.internal.typed.Failures;
import io.lading.internal.typed.Field;
import io.lading.internal.typed.RowDecoder;
import io.lading.internal.typed.TypedSource;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.RowGroup;

/** A Parquet file. Each pass reads the footer anew, so that a folder's footers are never all in memory. */
final class ParquetSource extends TypedSource {
    private final List<Field> fields;
    private final Stretch stretch;

    private ParquetSource(InputFile file, List<Field> fields, Stretch stretch) {
        super(file, ParquetFormat.TITLE, fields);
        this.fields = fields;
        this.stretch = stretch;
    }

    static ParquetSource open(InputFile file) throws IOException {
        try (FileBytes bytes = new FileBytes(file)) {
            return new ParquetSource(file, new Schema(Footer.read(bytes)).fields(), new Stretch(1, Stretch.END, 1));
        }
    }

    @Override
    protected RowDecoder decoder() throws IOException {
        FileBytes bytes = new FileBytes(file());
        try {
            return new ParquetDecoder(bytes, Footer.read(bytes), stretch);
        } catch (IOException | RuntimeException e) {
            bytes.close();
            throw e;
        }
    }

    /** Whole row groups, by their size unpacked. */
    @Override
    public List<Stretch> stretches(long bytes) {
        List<RowGroup> groups = Failures.explained(file(), ParquetFormat.TITLE, () -> {
            try (FileBytes whole = new FileBytes(file())) {
                return Footer.read(whole).metadata().row_groups;
            }
        });
        List<Stretch> stretches = new ArrayList<>();
        long from = 1;
        long row = 1;
        long taken = 0;
        for (RowGroup group : groups) {
            if (taken >= bytes && row > from) {
                stretches.add(new Stretch(from, row, from));
                from = row;
                taken = 0;
            }
            row += group.num_rows;
            taken += group.total_byte_size;
        }
        stretches.add(new Stretch(from, Stretch.END, from));
        return stretches;
    }

    @Override
    public RowSource within(Stretch part) {
        return new ParquetSource(file(), fields, part);
    }
}
