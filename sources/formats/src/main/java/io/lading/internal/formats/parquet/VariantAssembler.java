package io.lading.internal.formats.parquet;

import io.lading.internal.source.typed.TypedFileLimits;
import io.lading.spi.CellKind;
import io.lading.spi.DateTimeText;
import io.lading.spi.DateTimeText.Unit;
import io.lading.spi.JsonText;
import io.lading.spi.ScalarText;
import io.lading.spi.ValueBuffer;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.parquet.variant.Variant;
import org.jspecify.annotations.Nullable;

/** A VARIANT column, as JSON. Any part of a value may be shredded: stored in a typed column, apart from the rest. */
final class VariantAssembler {
    private static final ValueAssembler NOTHING = out -> CellKind.NULL;

    /** The current row's dictionary of names. */
    private byte[] metadata = {};

    private VariantAssembler() {}

    static ValueAssembler of(SchemaNode group) {
        VariantAssembler column = new VariantAssembler();
        ValueAssembler metadata = plain(group.child("metadata"));
        ValueAssembler value = column.shredded(group);
        return out -> {
            column.metadata = bytes(metadata, out);
            int from = out.length();
            CellKind kind = value.read(out);
            if (kind != CellKind.NULL && kind != CellKind.ABSENT) {
                return kind;
            }
            // A variant's own null is a value, apart from the column's NULL.
            JsonText.value(kind, from, out);
            return CellKind.JSON;
        };
    }

    private static ValueAssembler plain(@Nullable SchemaNode node) {
        return node == null ? NOTHING : node.assembler();
    }

    /** Reads a group of {@code value} and {@code typed_value}; with neither, the value is absent. */
    private ValueAssembler shredded(SchemaNode group) {
        ValueAssembler encoded = plain(group.child("value"));
        ValueAssembler typed = typed(group.child("typed_value"));
        return out -> {
            byte[] rest = bytes(encoded, out);
            CellKind kind = typed.read(out);
            if (rest.length == 0) {
                return kind == CellKind.NULL ? CellKind.ABSENT : kind;
            }
            Variant variant = new Variant(rest, metadata);
            if (kind == CellKind.NULL) {
                return decode(variant, 1, out);
            }
            if (kind != CellKind.JSON || out.bytes()[out.length() - 1] != '}') {
                throw new IOException("a VARIANT has two values");
            }
            out.setLength(out.length() - 1);
            out.write(out.bytes()[out.length() - 1] == '{' ? "" : ",");
            return members(variant, 1, out);
        };
    }

    private ValueAssembler typed(@Nullable SchemaNode node) {
        if (node == null || node.children().isEmpty()) {
            return plain(node);
        }
        if (node.wrapsRepetition()) {
            SchemaNode entry = node.children().get(0);
            return node.nesting()
                    .optional(entry.nesting().list(shredded(entry.children().get(0))));
        }
        return node.nesting().optional(node.struct(this::shredded));
    }

    private static byte[] bytes(ValueAssembler node, ValueBuffer out) throws IOException {
        int from = out.length();
        node.read(out);
        byte[] bytes = Arrays.copyOfRange(out.bytes(), from, out.length());
        out.setLength(from);
        return bytes;
    }

    private static CellKind decode(Variant value, int depth, ValueBuffer out) {
        TypedFileLimits.checkDepth(depth);
        DateTimeText calendar = DateTimeText.GREGORIAN;
        return switch (value.getType()) {
            case OBJECT -> {
                out.write('{');
                yield members(value, depth, out);
            }
            case ARRAY -> array(value, depth, out);
            case NULL -> CellKind.NULL;
            case BOOLEAN -> ScalarText.truth(value.getBoolean(), out);
            case BYTE, SHORT, INT, LONG -> ScalarText.integer(value.getLong(), out);
            case FLOAT -> ScalarText.float32(value.getFloat(), out);
            case DOUBLE -> ScalarText.float64(value.getDouble(), out);
            case DECIMAL4, DECIMAL8, DECIMAL16 -> text(value.getDecimal().toPlainString(), CellKind.NUMBER, out);
            case STRING -> text(value.getString(), CellKind.STRING, out);
            case UUID -> text(value.getUUID().toString(), CellKind.STRING, out);
            case DATE -> calendar.date(value.getInt(), out);
            case TIME -> DateTimeText.time(value.getLong(), Unit.MICROS, out);
            case TIMESTAMP_TZ -> calendar.timestamp(value.getLong(), Unit.MICROS, true, out);
            case TIMESTAMP_NTZ -> calendar.timestamp(value.getLong(), Unit.MICROS, false, out);
            case TIMESTAMP_NANOS_TZ -> calendar.timestamp(value.getLong(), Unit.NANOS, true, out);
            case TIMESTAMP_NANOS_NTZ -> calendar.timestamp(value.getLong(), Unit.NANOS, false, out);
            case BINARY -> {
                ByteBuffer bytes = value.getBinary();
                int at = out.extend(bytes.remaining());
                bytes.get(out.bytes(), at, bytes.remaining());
                yield CellKind.BYTES;
            }
        };
    }

    private static CellKind text(String text, CellKind kind, ValueBuffer out) {
        out.write(text);
        return kind;
    }

    private static CellKind members(Variant object, int depth, ValueBuffer out) {
        for (int i = 0; i < object.numObjectElements(); i++) {
            Variant.ObjectField field = object.getFieldAtIndex(i);
            int name = out.length();
            JsonText.key(text(field.key, CellKind.STRING, out), name, out);
            int from = out.length();
            JsonText.item(decode(field.value, depth + 1, out), from, out);
        }
        return JsonText.close('}', out);
    }

    private static CellKind array(Variant array, int depth, ValueBuffer out) {
        out.write('[');
        for (int i = 0; i < array.numArrayElements(); i++) {
            int from = out.length();
            JsonText.item(decode(array.getElementAtIndex(i), depth + 1, out), from, out);
        }
        return JsonText.close(']', out);
    }
}
