package io.lading.internal.formats.avro;

import io.lading.internal.source.typed.ValueBuffer;
import io.lading.spi.CellKind;
import io.lading.spi.FieldType;
import java.io.IOException;
import org.apache.avro.io.Decoder;
import org.jspecify.annotations.Nullable;

/** What the values of one Avro schema mean. */
record Datum(@Nullable FieldType type, Spelling spelling) {
    /** Reads a value and spells it. A schema can contain itself, so only the data bounds the depth. */
    interface Spelling {
        CellKind spell(Decoder in, ValueBuffer out, int depth) throws IOException;
    }

    static Datum of(FieldType.Kind kind, Spelling spelling) {
        return new Datum(FieldType.of(kind), spelling);
    }
}
