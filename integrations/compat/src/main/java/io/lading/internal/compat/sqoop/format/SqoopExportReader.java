package io.lading.internal.compat.sqoop.format;

import io.lading.spi.InputFile;
import io.lading.spi.RowReader;
import java.util.List;

/** Reads a file whose fields are the columns that an export names, whatever the file itself says. */
abstract class SqoopExportReader implements RowReader {
    final List<SqoopField> fields;
    private final InputFile file;

    SqoopExportReader(InputFile file, List<SqoopField> fields) {
        this.file = file;
        this.fields = fields;
    }

    @Override
    public final InputFile part() {
        return file;
    }

    @Override
    public final int fieldCount() {
        return fields.size();
    }

    @Override
    public final List<String> header() {
        return fields.stream().map(SqoopField::name).toList();
    }
}
