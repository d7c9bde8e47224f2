package io.lading.internal.formats.avro;

import io.lading.internal.formats.HiveWriterZone;
import io.lading.internal.source.typed.DateTimeText;
import io.lading.internal.source.typed.DateTimeText.Unit;
import io.lading.internal.source.typed.JsonText;
import io.lading.internal.source.typed.ScalarText;
import io.lading.internal.source.typed.TypedFileLimits;
import io.lading.internal.source.typed.ValueBuffer;
import io.lading.spi.CellKind;
import io.lading.spi.FieldType;
import io.lading.spi.FieldType.Kind;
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

/** Makes the {@link Datum} of each schema. A logical type that is unknown, or on the wrong type, is passed over. */
final class Datums {
    private static final int VARYING = -1;

    private final DateTimeText calendar;
    private final @Nullable HiveWriterZone writerZone;
    private final Map<String, Datum> records = new HashMap<>();

    Datums(DateTimeText calendar, @Nullable HiveWriterZone writerZone) {
        this.writerZone = writerZone;
        this.calendar = calendar;
    }

    Datum of(Schema schema) throws IOException {
        String logical = Objects.toString(schema.getProp("logicalType"), "");
        return switch (schema.getType()) {
            case NULL -> new Datum(null, (in, out, depth) -> CellKind.NULL);
            case BOOLEAN -> Datum.of(Kind.BOOLEAN, (in, out, depth) -> ScalarText.truth(in.readBoolean(), out));
            case INT -> ofInt(logical);
            case LONG -> ofLong(logical);
            case FLOAT -> Datum.of(Kind.FLOAT, (in, out, depth) -> ScalarText.float32(in.readFloat(), out));
            case DOUBLE -> Datum.of(Kind.DOUBLE, (in, out, depth) -> ScalarText.float64(in.readDouble(), out));
            case STRING -> plain(Kind.TEXT, CellKind.STRING, VARYING);
            case BYTES -> bytes(schema, logical, VARYING);
            case FIXED -> bytes(schema, logical, schema.getFixedSize());
            case ENUM -> symbol(schema.getEnumSymbols());
            case ARRAY -> array(of(schema.getElementType()).spelling());
            case MAP -> map(of(schema.getValueType()).spelling());
            case RECORD -> object(schema);
            case UNION -> union(schema.getTypes());
        };
    }

    private Datum ofInt(String logical) {
        return switch (logical) {
            case "date" -> Datum.of(Kind.DATE, (in, out, depth) -> calendar.date(in.readInt(), out));
            case "time-millis" -> time(Unit.MILLIS);
            default -> integer(Integer.SIZE);
        };
    }

    private Datum ofLong(String logical) {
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
    private static Datum integer(int bits) {
        return new Datum(FieldType.integer(bits, true), (in, out, depth) -> ScalarText.integer(in.readLong(), out));
    }

    private static Datum time(Unit unit) {
        return new Datum(
                new FieldType(Kind.TIME, 0, unit.digits()),
                (in, out, depth) -> DateTimeText.time(in.readLong(), unit, out));
    }

    private Datum timestamp(Unit unit, boolean instant) {
        HiveWriterZone zone = instant ? writerZone : null;
        return new Datum(
                new FieldType(Kind.DATETIME, 0, unit.digits()),
                zone != null
                        ? (in, out, depth) -> zone.timestamp(calendar, in.readLong(), unit, out)
                        : (in, out, depth) -> calendar.timestamp(in.readLong(), unit, instant, out));
    }

    private static Datum bytes(Schema schema, String logical, int size) throws IOException {
        if (logical.equals("decimal") && number(schema, "precision") > 0) {
            int scale = number(schema, "scale");
            ScalarText.checkDecimal(number(schema, "precision"), scale);
            return new Datum(
                    FieldType.decimal(number(schema, "precision"), scale),
                    (in, out, depth) -> ScalarText.decimalFromBytes(out.length(), scale, copy(in, size, out)));
        } else if (logical.equals("big-decimal") && size == VARYING) {
            return new Datum(null, (in, out, depth) -> bigDecimal(in, out));
        } else if (logical.equals("uuid") && size == ScalarText.UUID_BYTES) {
            return Datum.of(Kind.TEXT, (in, out, depth) -> ScalarText.uuidFromBytes(copy(in, size, out)));
        } else if (logical.equals("duration") && size == DateTimeText.INTERVAL_BYTES) {
            return Datum.of(Kind.TEXT, (in, out, depth) -> DateTimeText.intervalFromBytes(copy(in, size, out)));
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

    private static Datum plain(Kind kind, CellKind cell, int size) {
        return Datum.of(kind, (in, out, depth) -> {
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

    private static Datum symbol(List<String> symbols) {
        return Datum.of(Kind.TEXT, (in, out, depth) -> {
            out.write(symbols.get(in.readEnum()));
            return CellKind.STRING;
        });
    }

    private static Datum array(Datum.Spelling element) {
        return Datum.of(Kind.JSON, (in, out, depth) -> {
            out.write('[');
            for (long count = in.readArrayStart(); count > 0; count = in.arrayNext()) {
                for (long i = 0; i < count; i++) {
                    item(element, in, out, depth);
                }
            }
            return JsonText.close(']', out);
        });
    }

    private static Datum map(Datum.Spelling value) {
        return Datum.of(Kind.JSON, (in, out, depth) -> {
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

    private Datum object(Schema schema) throws IOException {
        @Nullable Datum known = records.get(schema.getFullName());
        if (known != null) {
            return known;
        }
        List<byte[]> names = new ArrayList<>();
        List<Datum.Spelling> values = new ArrayList<>();
        Datum datum = Datum.of(Kind.JSON, (in, out, depth) -> {
            out.write('{');
            for (int i = 0; i < names.size(); i++) {
                out.write(names.get(i));
                item(values.get(i), in, out, depth);
            }
            return JsonText.close('}', out);
        });
        records.put(schema.getFullName(), datum);
        for (Schema.Field field : schema.getFields()) {
            names.add(JsonText.member(field.name()));
            values.add(of(field.schema()).spelling());
        }
        return datum;
    }

    private static void item(Datum.Spelling item, Decoder in, ValueBuffer out, int depth) throws IOException {
        TypedFileLimits.checkDepth(depth);
        int from = out.length();
        JsonText.item(item.spell(in, out, depth + 1), from, out);
    }

    /** A union of one type and null is that type. Any other makes a JSON column, but each value keeps its own kind. */
    private Datum union(List<Schema> schemas) throws IOException {
        Datum.Spelling[] branches = new Datum.Spelling[schemas.size()];
        List<Datum> notNull = new ArrayList<>();
        for (int i = 0; i < branches.length; i++) {
            Datum branch = of(schemas.get(i));
            branches[i] = branch.spelling();
            if (schemas.get(i).getType() != Schema.Type.NULL) {
                notNull.add(branch);
            }
        }
        Datum.Spelling chosen = (in, out, depth) -> branches[in.readIndex()].spell(in, out, depth);
        if (notNull.size() <= 1) {
            return new Datum(notNull.isEmpty() ? null : notNull.get(0).type(), chosen);
        }
        return Datum.of(Kind.JSON, chosen);
    }
}
