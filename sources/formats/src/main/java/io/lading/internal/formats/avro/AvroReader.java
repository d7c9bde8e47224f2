package io.lading.internal.formats.avro;

import io.lading.internal.source.typed.RowDecoder;
import io.lading.internal.source.typed.TypedBatch;
import io.lading.internal.source.typed.TypedReader;
import io.lading.spi.InputFile;
import io.lading.spi.TypedField;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.io.Decoder;

/** An Avro container file. A record's fields are the columns; anything else is one column, {@code value}. */
final class AvroReader extends TypedReader {
    private final InputFile file;
    private final List<AvroType> columns;

    private AvroReader(InputFile file, List<TypedField> fields, List<AvroType> columns) {
        super(file, AvroFormat.TITLE, fields);
        this.file = file;
        this.columns = columns;
    }

    static AvroReader open(InputFile file) throws IOException {
        try (AvroContainer container = AvroContainer.open(file)) {
            Schema schema = container.schema();
            AvroTypes types = new AvroTypes(container.calendar(), container.writerZone());
            List<TypedField> fields = new ArrayList<>();
            List<AvroType> columns = new ArrayList<>();
            boolean isRecord = schema.getType() == Schema.Type.RECORD;
            for (Schema.Field field : isRecord ? schema.getFields() : List.of(new Schema.Field("value", schema))) {
                AvroType type = types.of(field.schema());
                fields.add(new TypedField(field.name(), type.fieldType()));
                columns.add(type);
            }
            return new AvroReader(file, fields, columns);
        }
    }

    @Override
    protected RowDecoder decoder() throws IOException {
        return new Records(AvroContainer.open(file), columns);
    }

    private static final class Records implements RowDecoder {
        private final AvroContainer container;
        private final AvroType.ValueDecoder[] columns;
        private long row;

        Records(AvroContainer container, List<AvroType> columns) {
            this.container = container;
            this.columns = columns.stream().map(AvroType::decoder).toArray(AvroType.ValueDecoder[]::new);
        }

        @Override
        public long readRow(TypedBatch batch) throws IOException {
            Decoder in = container.nextRecord();
            if (in == null) {
                return 0;
            }
            for (AvroType.ValueDecoder column : columns) {
                batch.endCell(column.decode(in, batch.values(), 1));
            }
            return ++row;
        }

        @Override
        public double fractionRead() {
            return container.fractionRead();
        }

        @Override
        public void close() throws IOException {
            container.close();
        }
    }
}
