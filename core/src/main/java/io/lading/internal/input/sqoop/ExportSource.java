package io.lading.internal.input.sqoop;

import io.lading.internal.input.InputFile;
import io.lading.internal.input.RowSource;
import java.util.List;

/** A file whose fields are the columns that an export names, whatever the file itself says. */
abstract class ExportSource implements RowSource {
    final List<Field> fields;
    private final InputFile file;

    ExportSource(InputFile file, List<Field> fields) {
        this.file = file;
        this.fields = fields;
    }

    @Override
    public final InputFile file() {
        return file;
    }

    @Override
    public final int fieldCount() {
        return fields.size();
    }

    @Override
    public final List<String> header() {
        return fields.stream().map(Field::name).toList();
    }
}
