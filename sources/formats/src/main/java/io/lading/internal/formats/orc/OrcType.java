package io.lading.internal.formats.orc;

import io.lading.internal.source.typed.TypedFileLimits;
import io.lading.spi.CellKind;
import io.lading.spi.DateTimeText;
import io.lading.spi.FieldType;
import io.lading.spi.FieldType.Kind;
import io.lading.spi.JsonText;
import io.lading.spi.ScalarText;
import io.lading.spi.ValueBuffer;
import java.util.List;
import org.apache.hadoop.hive.common.type.HiveDecimal;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DecimalColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DoubleColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ListColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.MapColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.StructColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.TimestampColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.UnionColumnVector;
import org.apache.orc.TypeDescription;

/** What the values of one ORC type mean. One thread uses it at a time. */
record OrcType(FieldType fieldType, ValueDecoder decoder) {
    private static final int NANOS_IN_SECOND = 1_000_000_000;

    /** Appends the text of a vector's value that is not NULL. */
    interface ValueDecoder {
        CellKind decode(ColumnVector vector, int row, ValueBuffer out);
    }

    CellKind read(ColumnVector vector, int row, ValueBuffer out) {
        int at = vector.isRepeating ? 0 : row;
        return vector.noNulls || !vector.isNull[at] ? decoder.decode(vector, at, out) : CellKind.NULL;
    }

    private void item(ColumnVector vector, int row, ValueBuffer out) {
        int from = out.length();
        JsonText.item(read(vector, row, out), from, out);
    }

    static OrcType of(TypeDescription type, int depth) {
        TypedFileLimits.checkDepth(depth);
        List<OrcType> children = type.getCategory().isPrimitive()
                ? List.of()
                : type.getChildren().stream().map(child -> of(child, depth + 1)).toList();
        return switch (type.getCategory()) {
            case BOOLEAN -> of(Kind.BOOLEAN, (vector, row, out) -> ScalarText.truth(whole(vector, row) != 0, out));
            case BYTE -> integer(Byte.SIZE);
            case SHORT -> integer(Short.SIZE);
            case INT -> integer(Integer.SIZE);
            case LONG -> integer(Long.SIZE);
            case FLOAT -> of(Kind.FLOAT, (vector, row, out) -> ScalarText.float32((float) real(vector, row), out));
            case DOUBLE -> of(Kind.DOUBLE, (vector, row, out) -> ScalarText.float64(real(vector, row), out));
            case DECIMAL -> decimal(type);
            case STRING, CHAR, VARCHAR -> bytes(Kind.TEXT, CellKind.STRING);
            case BINARY, Geometry, Geography -> bytes(Kind.BYTES, CellKind.BYTES);
            case DATE -> of(Kind.DATE, (vector, row, out) -> DateTimeText.GREGORIAN.date(whole(vector, row), out));
            case TIMESTAMP -> timestamp(false);
            case TIMESTAMP_INSTANT -> timestamp(true);
            case LIST -> list(children.get(0));
            case MAP -> map(children.get(0), children.get(1));
            case STRUCT ->
                struct(type.getFieldNames().stream().map(JsonText::member).toList(), children);
            case UNION -> union(children);
        };
    }

    private static OrcType of(Kind kind, ValueDecoder decoder) {
        return new OrcType(FieldType.of(kind), decoder);
    }

    private static long whole(ColumnVector vector, int row) {
        return ((LongColumnVector) vector).vector[row];
    }

    private static double real(ColumnVector vector, int row) {
        return ((DoubleColumnVector) vector).vector[row];
    }

    private static OrcType integer(int bits) {
        return new OrcType(
                FieldType.integer(bits, true), (vector, row, out) -> ScalarText.integer(whole(vector, row), out));
    }

    /** Each value keeps its own scale, which in old files can pass the type's. */
    private static OrcType decimal(TypeDescription type) {
        byte[] scratch = new byte[HiveDecimal.SCRATCH_BUFFER_LEN_TO_BYTES];
        return new OrcType(FieldType.decimal(type.getPrecision(), type.getScale()), (vector, row, out) -> {
            int from = ((DecimalColumnVector) vector).vector[row].toBytes(scratch);
            out.write(scratch, from, scratch.length - from);
            return CellKind.NUMBER;
        });
    }

    private static OrcType bytes(Kind kind, CellKind cell) {
        return of(kind, (vector, row, out) -> {
            BytesColumnVector strings = (BytesColumnVector) vector;
            if (strings.length[row] != 0) {
                out.write(strings.vector[row], strings.start[row], strings.length[row]);
            }
            return cell;
        });
    }

    private static OrcType timestamp(boolean instant) {
        return new OrcType(new FieldType(Kind.DATETIME, 0, DateTimeText.Unit.NANOS.digits()), (vector, row, out) -> {
            TimestampColumnVector times = (TimestampColumnVector) vector;
            int nanos = times.nanos[row];
            // Arrow counts a fraction before 1970 backwards from the next second, and the library hands that on.
            long seconds = Math.floorDiv(times.time[row] - nanos / 1_000_000, 1000);
            return DateTimeText.GREGORIAN.timestamp(
                    seconds + Math.floorDiv(nanos, NANOS_IN_SECOND),
                    Math.floorMod(nanos, NANOS_IN_SECOND),
                    instant,
                    out);
        });
    }

    private static OrcType list(OrcType element) {
        return of(Kind.JSON, (vector, row, out) -> {
            ListColumnVector lists = (ListColumnVector) vector;
            out.write('[');
            for (long i = lists.offsets[row]; i < lists.offsets[row] + lists.lengths[row]; i++) {
                element.item(lists.child, (int) i, out);
            }
            return JsonText.close(']', out);
        });
    }

    private static OrcType map(OrcType key, OrcType value) {
        return of(Kind.JSON, (vector, row, out) -> {
            MapColumnVector maps = (MapColumnVector) vector;
            out.write('{');
            for (long i = maps.offsets[row]; i < maps.offsets[row] + maps.lengths[row]; i++) {
                int from = out.length();
                JsonText.key(key.read(maps.keys, (int) i, out), from, out);
                value.item(maps.values, (int) i, out);
            }
            return JsonText.close('}', out);
        });
    }

    private static OrcType struct(List<byte[]> names, List<OrcType> fields) {
        return of(Kind.JSON, (vector, row, out) -> {
            out.write('{');
            for (int i = 0; i < fields.size(); i++) {
                out.write(names.get(i));
                fields.get(i).item(((StructColumnVector) vector).fields[i], row, out);
            }
            return JsonText.close('}', out);
        });
    }

    /** Two branches can have one type, and each its own NULL, so the tag is part of the value. */
    private static OrcType union(List<OrcType> branches) {
        return of(Kind.JSON, (vector, row, out) -> {
            UnionColumnVector unions = (UnionColumnVector) vector;
            int tag = unions.tags[row];
            out.write("{\"tag\":" + tag + ",\"value\":");
            branches.get(tag).item(unions.fields[tag], row, out);
            return JsonText.close('}', out);
        });
    }
}
