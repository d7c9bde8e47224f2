package io.lading.internal.formats.orc;

import io.lading.Message;
import io.lading.internal.source.typed.RowDecoder;
import io.lading.internal.source.typed.TypedFileLimits;
import io.lading.internal.source.typed.TypedReader;
import io.lading.internal.source.typed.UnreadableException;
import io.lading.spi.InputFile;
import io.lading.spi.TypedField;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.orc.Reader;
import org.apache.orc.StripeInformation;
import org.apache.orc.TypeDescription;

/** An ORC file. A struct's fields are the columns; anything else is one column, {@code value}. */
final class OrcReader extends TypedReader {
    private final InputFile file;
    private volatile boolean lacksZone;

    private OrcReader(InputFile file, List<TypedField> fields) {
        super(file, OrcFormat.TITLE, fields);
        this.file = file;
    }

    static OrcReader open(InputFile file) throws IOException {
        try (Reader reader = new SingleFileSystem(file).reader()) {
            // Without its key, the library would give a masked column as if it were the data.
            if (reader.getFileTail().getFooter().hasEncryption()) {
                throw new UnreadableException("it is encrypted");
            }
            for (StripeInformation stripe : reader.getStripes()) {
                TypedFileLimits.checkBytes(stripe.getLength(), TypedFileLimits.MAX_HELD_BYTES, "a stripe takes");
            }
            TypeDescription schema = reader.getSchema();
            List<String> names = isStruct(schema) ? schema.getFieldNames() : List.of("value");
            List<TypedField> fields = new ArrayList<>();
            for (OrcType column : columns(schema)) {
                fields.add(new TypedField(names.get(fields.size()), column.fieldType()));
            }
            return new OrcReader(file, fields);
        }
    }

    private static boolean isStruct(TypeDescription schema) {
        return schema.getCategory() == TypeDescription.Category.STRUCT;
    }

    static List<OrcType> columns(TypeDescription schema) {
        return (isStruct(schema) ? schema.getChildren() : List.of(schema))
                .stream().map(type -> OrcType.of(type, 1)).toList();
    }

    @Override
    public List<Message> notes() {
        return lacksZone
                ? List.of(Message.of(file.name()
                        + " does not name its writer's time zone, so its timestamps are read as written" + " in UTC."))
                : List.of();
    }

    @Override
    protected RowDecoder decoder() throws IOException {
        return new OrcDecoder(new SingleFileSystem(file), () -> lacksZone = true);
    }
}
