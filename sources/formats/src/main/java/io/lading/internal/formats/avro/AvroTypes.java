package io.lading.internal.formats.avro;

import io.lading.internal.formats.HiveWriterZone;
import io.lading.internal.source.typed.TypedFileLimits;
import io.lading.spi.CellKind;
import io.lading.spi.DateTimeText;
import io.lading.spi.DateTimeText.Unit;
import io.lading.spi.FieldType;
import io.lading.spi.FieldType.Kind;
import io.lading.spi.JsonText;
import io.lading.spi.ScalarText;
import io.lading.spi.ValueBuffer;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.avro.Schema;
import org.apache.avro.io.Decoder;
import org.jspecify.annotations.Nullable;

/**
 * Makes the {@link AvroType} of each schema. A logical type that is unknown, or on the wrong type, is ignored.
 */
final class AvroTypes {
    private static final int VARYING = -1;

    private final DateTimeText calendar;
    private final @Nullable HiveWriterZone writerZone;
    private final Map<String, AvroType> records = new HashMap<>();

    AvroTypes(DateTimeText calendar, @Nullable HiveWriterZone writerZone) {
        this.writerZone = writerZone;
        this.calendar = calendar;
    }

    AvroType of(Schema schema) throws IOException {
        String logical = Objects.toString(schema.getProp("logicalType"), "");
        return switch (schema.getType()) {
            case NULL -> new AvroType(null, (in, out, depth) -> CellKind.NULL);
            case BOOLEAN -> AvroType.of(Kind.BOOLEAN, (in, out, depth) -> ScalarText.truth(in.readBoolean(), out));
            case INT -> ofInt(logical);
            case LONG -> ofLong(logical);
            case FLOAT -> AvroType.of(Kind.FLOAT, (in, out, depth) -> ScalarText.float32(in.readFloat(), out));
            case DOUBLE -> AvroType.of(Kind.DOUBLE, (in, out, depth) -> ScalarText.float64(in.readDouble(), out));
            case STRING -> plain(Kind.TEXT, CellKind.STRING, VARYING);
            case BYTES -> bytes(schema, logical, VARYING);
            case FIXED -> bytes(schema, logical, schema.getFixedSize());
            case ENUM -> symbol(schema.getEnumSymbols());
            case ARRAY -> array(of(schema.getElementType()).decoder());
            case MAP -> map(of(schema.getValueType()).decoder());
            case RECORD -> object(schema);
            case UNION -> union(schema.getTypes());
        };
    }

    private AvroType ofInt(String logical) {
        return switch (logical) {
            case "date" -> AvroType.of(Kind.DATE, (in, out, depth) -> calendar.date(in.readInt(), out));
            case "time-millis" -> time(Unit.MILLIS);
            default -> integer(Integer.SIZE);
        };
    }

    private AvroType ofLong(String logical) {
        return switch (logical) {
            case "time-micros" -> time(Unit.MICROS);
            case "timestamp-millis" -> timestamp(Unit.MILLIS, true);
            case "timestamp-micros" -> timestamp(Unit.MICROS, true);
            case "timestamp-nanos" -> timestamp(Unit.NANOS, true);
            case "local-timestamp-millis" -> timestamp(Unit.MILLIS, false);
            case "local-timestamp-micros" -> timestamp(Unit.MICROS, false);
            case "local-timestamp-nanos" -> timestamp(Unit.NANOS, false);
            default -> integer(Long.SIZE);
        };
    }

    /** An int is stored as a long is. */
    private static AvroType integer(int bits) {
        return new AvroType(FieldType.integer(bits, true), (in, out, depth) -> ScalarText.integer(in.readLong(), out));
    }

    private static AvroType time(Unit unit) {
        return new AvroType(
                new FieldType(Kind.TIME, 0, unit.digits()),
                (in, out, depth) -> DateTimeText.time(in.readLong(), unit, out));
    }

    private AvroType timestamp(Unit unit, boolean instant) {
        HiveWriterZone zone = instant ? writerZone : null;
        return new AvroType(
                new FieldType(Kind.DATETIME, 0, unit.digits()),
                zone != null
                        ? (in, out, depth) -> zone.timestamp(calendar, in.readLong(), unit, out)
                        : (in, out, depth) -> calendar.timestamp(in.readLong(), unit, instant, out));
    }

    private static AvroType bytes(Schema schema, String logical, int size) throws IOException {
        if (logical.equals("decimal") && number(schema, "precision") > 0) {
            int scale = number(schema, "scale");
            ScalarText.checkDecimal(number(schema, "precision"), scale);
            return new AvroType(
                    FieldType.decimal(number(schema, "precision"), scale),
                    (in, out, depth) -> ScalarText.decimalFromBytes(out.length(), scale, copy(in, size, out)));
        } else if (logical.equals("big-decimal") && size == VARYING) {
            return new AvroType(null, (in, out, depth) -> bigDecimal(in, out));
        } else if (logical.equals("uuid") && size == ScalarText.UUID_BYTES) {
            return AvroType.of(Kind.TEXT, (in, out, depth) -> ScalarText.uuidFromBytes(copy(in, size, out)));
        } else if (logical.equals("duration") && size == DateTimeText.INTERVAL_BYTES) {
            return AvroType.of(Kind.TEXT, (in, out, depth) -> DateTimeText.intervalFromBytes(copy(in, size, out)));
        }
        return plain(Kind.BYTES, CellKind.BYTES, size);
    }

    /** Some writers put a schema's numbers in quotes. */
    private static int number(Schema schema, String property) {
        return Integer.parseInt(Objects.toString(schema.getObjectProp(property), "0"));
    }

    /** Its bytes hold the unscaled value's bytes, and then its own scale. */
    private static CellKind bigDecimal(Decoder in, ValueBuffer out) throws IOException {
        in.readLong();
        int from = out.length();
        copy(in, VARYING, out);
        ScalarText.checkDecimal(out.length() - from, 0);
        BigDecimal value = new BigDecimal(new BigInteger(out.bytes(), from, out.length() - from), in.readInt());
        out.setLength(from);
        out.write(value.toString());
        return CellKind.NUMBER;
    }

    private static AvroType plain(Kind kind, CellKind cell, int size) {
        return AvroType.of(kind, (in, out, depth) -> {
            copy(in, size, out);
            return cell;
        });
    }

    private static ValueBuffer copy(Decoder in, int size, ValueBuffer out) throws IOException {
        int length = size == VARYING ? in.readInt() : size;
        if (length < 0) {
            throw new IOException("a value has a negative length");
        }
        int at = out.extend(length);
        in.readFixed(out.bytes(), at, length);
        return out;
    }

    private static AvroType symbol(List<String> symbols) {
        return AvroType.of(Kind.TEXT, (in, out, depth) -> {
            out.write(symbols.get(in.readEnum()));
            return CellKind.STRING;
        });
    }

    private static AvroType array(AvroType.ValueDecoder element) {
        return AvroType.of(Kind.JSON, (in, out, depth) -> {
            out.write('[');
            for (long count = in.readArrayStart(); count > 0; count = in.arrayNext()) {
                for (long i = 0; i < count; i++) {
                    item(element, in, out, depth);
                }
            }
            return JsonText.close(']', out);
        });
    }

    private static AvroType map(AvroType.ValueDecoder value) {
        return AvroType.of(Kind.JSON, (in, out, depth) -> {
            out.write('{');
            for (long count = in.readMapStart(); count > 0; count = in.mapNext()) {
                for (long i = 0; i < count; i++) {
                    JsonText.key(CellKind.STRING, out.length(), copy(in, VARYING, out));
                    item(value, in, out, depth);
                }
            }
            return JsonText.close('}', out);
        });
    }

    private AvroType object(Schema schema) throws IOException {
        @Nullable AvroType known = records.get(schema.getFullName());
        if (known != null) {
            return known;
        }
        List<byte[]> names = new ArrayList<>();
        List<AvroType.ValueDecoder> values = new ArrayList<>();
        AvroType type = AvroType.of(Kind.JSON, (in, out, depth) -> {
            out.write('{');
            for (int i = 0; i < names.size(); i++) {
                out.write(names.get(i));
                item(values.get(i), in, out, depth);
            }
            return JsonText.close('}', out);
        });
        records.put(schema.getFullName(), type);
        for (Schema.Field field : schema.getFields()) {
            names.add(JsonText.member(field.name()));
            values.add(of(field.schema()).decoder());
        }
        return type;
    }

    private static void item(AvroType.ValueDecoder item, Decoder in, ValueBuffer out, int depth) throws IOException {
        TypedFileLimits.checkDepth(depth);
        int from = out.length();
        JsonText.item(item.decode(in, out, depth + 1), from, out);
    }

    /** A union of one type and null is that type. Any other makes a JSON column, but each value keeps its own kind. */
    private AvroType union(List<Schema> schemas) throws IOException {
        AvroType.ValueDecoder[] branches = new AvroType.ValueDecoder[schemas.size()];
        List<AvroType> notNull = new ArrayList<>();
        for (int i = 0; i < branches.length; i++) {
            AvroType branch = of(schemas.get(i));
            branches[i] = branch.decoder();
            if (schemas.get(i).getType() != Schema.Type.NULL) {
                notNull.add(branch);
            }
        }
        AvroType.ValueDecoder chosen = (in, out, depth) -> branches[in.readIndex()].decode(in, out, depth);
        if (notNull.size() <= 1) {
            return new AvroType(notNull.isEmpty() ? null : notNull.get(0).fieldType(), chosen);
        }
        return AvroType.of(Kind.JSON, chosen);
    }
}
