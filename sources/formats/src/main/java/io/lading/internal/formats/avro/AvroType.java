package io.lading.internal.formats.avro;

import io.lading.spi.CellKind;
import io.lading.spi.FieldType;
import io.lading.spi.ValueBuffer;
import java.io.IOException;
import org.apache.avro.io.Decoder;
import org.jspecify.annotations.Nullable;

/** What the values of one Avro schema mean. */
record AvroType(@Nullable FieldType fieldType, ValueDecoder decoder) {
    /** Reads a value and appends its text. A schema can contain itself, so only the data bounds the depth. */
    interface ValueDecoder {
        CellKind decode(Decoder in, ValueBuffer out, int depth) throws IOException;
    }

    static AvroType of(FieldType.Kind kind, ValueDecoder decoder) {
        return new AvroType(FieldType.of(kind), decoder);
    }
}
