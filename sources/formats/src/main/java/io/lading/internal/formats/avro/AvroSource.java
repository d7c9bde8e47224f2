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
final class AvroSource extends TypedReader {
    private final List<Datum> columns;

    private AvroSource(InputFile file, List<TypedField> fields, List<Datum> columns) {
        super(file, AvroFormat.TITLE, fields);
        this.columns = columns;
    }

    static AvroSource open(InputFile file) throws IOException {
        try (Container container = Container.open(file)) {
            Schema schema = container.schema();
            Datums datums = new Datums(container.calendar(), container.writerZone());
            List<TypedField> fields = new ArrayList<>();
            List<Datum> columns = new ArrayList<>();
            boolean isRecord = schema.getType() == Schema.Type.RECORD;
            for (Schema.Field field : isRecord ? schema.getFields() : List.of(new Schema.Field("value", schema))) {
                Datum datum = datums.of(field.schema());
                fields.add(new TypedField(field.name(), datum.type()));
                columns.add(datum);
            }
            return new AvroSource(file, fields, columns);
        }
    }

    @Override
    protected RowDecoder decoder() throws IOException {
        return new Records(Container.open(file()), columns);
    }

    private static final class Records implements RowDecoder {
        private final Container container;
        private final Datum.Spelling[] columns;
        private long row;

        Records(Container container, List<Datum> columns) {
            this.container = container;
            this.columns = columns.stream().map(Datum::spelling).toArray(Datum.Spelling[]::new);
        }

        @Override
        public long readRow(TypedBatch batch) throws IOException {
            Decoder in = container.nextRecord();
            if (in == null) {
                return 0;
            }
            for (Datum.Spelling column : columns) {
                batch.endCell(column.spell(in, batch.values(), 1));
            }
            return ++row;
        }

        @Override
        public double share() {
            return container.share();
        }

        @Override
        public void close() throws IOException {
            container.close();
        }
    }
}
