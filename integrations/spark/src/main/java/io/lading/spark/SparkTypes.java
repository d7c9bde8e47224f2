package io.lading.spark;

import io.lading.LadingException;
import io.lading.RefusedException;
import io.lading.spi.CellKind;
import io.lading.spi.DateTimeText;
import io.lading.spi.FieldType;
import io.lading.spi.JsonText;
import io.lading.spi.ScalarText;
import io.lading.spi.ValueBuffer;
import java.time.Duration;
import java.time.Period;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.UserDefinedType;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.CalendarInterval;
import org.apache.spark.unsafe.types.UTF8String;

/** How a value of each Spark type is written as a cell. Types that came after Spark 3.5 are known by their names. */
final class SparkTypes {
    private static final int MAX_LONG_DIGITS = 18;
    private static final int MICRO_DIGITS = 6;
    private static final int NANO_DIGITS = 9;
    private static final Pattern DECLARED_LENGTH = Pattern.compile("(?:var)?char\\((\\d+)\\).*");

    /** Where Spark notes that a string was CHAR or VARCHAR. */
    private static final String ORIGINAL_TYPE = "__CHAR_VARCHAR_TYPE_STRING";

    /** Writes a value at the end of a buffer. */
    interface CellWriter {
        CellKind write(SpecializedGetters from, int index, ValueBuffer out);

        default CellKind orNull(SpecializedGetters from, int index, ValueBuffer out) {
            return from.isNullAt(index) ? CellKind.NULL : write(from, index, out);
        }
    }

    private record TypeMapping(CellWriter writer, FieldType declared) {}

    private SparkTypes() {}

    static CellWriter[] of(StructType schema) {
        return Arrays.stream(schema.fields())
                .map(field -> mappingOf(field.dataType(), field.name()).writer())
                .toArray(CellWriter[]::new);
    }

    static FieldType declared(StructField field) {
        Matcher length = DECLARED_LENGTH.matcher(
                field.metadata().contains(ORIGINAL_TYPE)
                        ? field.metadata().getString(ORIGINAL_TYPE)
                        : field.dataType().typeName());
        return length.matches()
                ? new FieldType(FieldType.Kind.TEXT, Integer.parseInt(length.group(1)), 0)
                : mappingOf(field.dataType(), field.name()).declared();
    }

    private static TypeMapping mappingOf(DataType type, String column) {
        if (type instanceof UserDefinedType<?> user) {
            return mappingOf(user.sqlType(), column);
        }
        FieldType anyText = new FieldType(FieldType.Kind.TEXT, FieldType.ANY_LENGTH, 0);
        FieldType shortText = new FieldType(FieldType.Kind.TEXT, 64, 0);
        FieldType dateTime = new FieldType(FieldType.Kind.DATETIME, 0, MICRO_DIGITS);
        FieldType json = FieldType.of(FieldType.Kind.JSON);
        DateTimeText calendar = DateTimeText.GREGORIAN;
        return switch (type.getClass().getSimpleName().replace("$", "")) {
            case "NullType" -> new TypeMapping((from, at, out) -> CellKind.NULL, anyText);
            case "BooleanType" ->
                new TypeMapping(
                        (from, at, out) -> ScalarText.truth(from.getBoolean(at), out),
                        FieldType.of(FieldType.Kind.BOOLEAN));
            case "ByteType" ->
                new TypeMapping(
                        (from, at, out) -> ScalarText.integer(from.getByte(at), out),
                        FieldType.integer(Byte.SIZE, true));
            case "ShortType" ->
                new TypeMapping(
                        (from, at, out) -> ScalarText.integer(from.getShort(at), out),
                        FieldType.integer(Short.SIZE, true));
            case "IntegerType" ->
                new TypeMapping(
                        (from, at, out) -> ScalarText.integer(from.getInt(at), out),
                        FieldType.integer(Integer.SIZE, true));
            case "LongType" ->
                new TypeMapping(
                        (from, at, out) -> ScalarText.integer(from.getLong(at), out),
                        FieldType.integer(Long.SIZE, true));
            case "FloatType" ->
                new TypeMapping(
                        (from, at, out) -> ScalarText.float32(from.getFloat(at), out),
                        FieldType.of(FieldType.Kind.FLOAT));
            case "DoubleType" ->
                new TypeMapping(
                        (from, at, out) -> ScalarText.float64(from.getDouble(at), out),
                        FieldType.of(FieldType.Kind.DOUBLE));
            case "DecimalType" -> decimal((DecimalType) type);
            case "CharType", "VarcharType" -> new TypeMapping(SparkTypes::string, anyText);
            case "BinaryType" ->
                new TypeMapping(SparkTypes::binary, new FieldType(FieldType.Kind.BYTES, FieldType.ANY_LENGTH, 0));
            case "DateType" ->
                new TypeMapping(
                        (from, at, out) -> calendar.date(from.getInt(at), out), FieldType.of(FieldType.Kind.DATE));
            case "TimestampType" ->
                new TypeMapping(
                        (from, at, out) -> calendar.timestamp(from.getLong(at), DateTimeText.Unit.MICROS, true, out),
                        dateTime);
            case "TimestampNTZType" ->
                new TypeMapping(
                        (from, at, out) -> calendar.timestamp(from.getLong(at), DateTimeText.Unit.MICROS, false, out),
                        dateTime);
            case "TimestampLTZNanosType" ->
                new TypeMapping(Spark4Types.nanos(type, true), new FieldType(FieldType.Kind.DATETIME, 0, NANO_DIGITS));
            case "TimestampNTZNanosType" ->
                new TypeMapping(Spark4Types.nanos(type, false), new FieldType(FieldType.Kind.DATETIME, 0, NANO_DIGITS));
            case "TimeType" ->
                new TypeMapping(
                        (from, at, out) -> DateTimeText.time(from.getLong(at), DateTimeText.Unit.NANOS, out),
                        new FieldType(FieldType.Kind.TIME, 0, MICRO_DIGITS));
            case "YearMonthIntervalType" ->
                new TypeMapping(
                        (from, at, out) -> text(Period.ofMonths(from.getInt(at)).normalized(), out), shortText);
            case "DayTimeIntervalType" ->
                new TypeMapping((from, at, out) -> text(micros(from.getLong(at)), out), shortText);
            case "CalendarIntervalType" ->
                new TypeMapping((from, at, out) -> interval(from.getInterval(at), out), shortText);
            case "GeometryType" -> new TypeMapping(Spark4Types.geometry(type, "stGeomAsEwkt", column), anyText);
            case "GeographyType" -> new TypeMapping(Spark4Types.geometry(type, "stGeogAsEwkt", column), anyText);
            case "VariantType" -> new TypeMapping(Spark4Types.variant(type), json);
            case "ArrayType" ->
                new TypeMapping(
                        array(mappingOf(((ArrayType) type).elementType(), column)
                                .writer()),
                        json);
            case "MapType" -> new TypeMapping(map((MapType) type, column), json);
            case "StructType" -> new TypeMapping(struct((StructType) type), json);
            default -> {
                if (type instanceof StringType) {
                    yield new TypeMapping(SparkTypes::string, anyText);
                }
                throw unknown(type, column);
            }
        };
    }

    static LadingException unknown(DataType type, String column) {
        return new RefusedException("Column \"" + column + "\" has the type " + type.simpleString()
                + ", which Lading cannot write. Cast it, or leave it out.");
    }

    private static TypeMapping decimal(DecimalType type) {
        int precision = type.precision();
        int scale = type.scale();
        CellWriter writer = (from, at, out) -> {
            Decimal value = from.getDecimal(at, precision, scale);
            if (precision <= MAX_LONG_DIGITS && scale >= 0 && value.scale() == scale) {
                return ScalarText.decimal(value.toUnscaledLong(), scale, out);
            }
            out.write(value.toJavaBigDecimal().toPlainString());
            return CellKind.NUMBER;
        };
        return new TypeMapping(writer, FieldType.decimal(precision, scale));
    }

    private static CellKind string(SpecializedGetters from, int index, ValueBuffer out) {
        UTF8String value = from.getUTF8String(index);
        int at = out.extend(value.numBytes());
        value.writeToMemory(out.bytes(), Platform.BYTE_ARRAY_OFFSET + (long) at);
        return CellKind.STRING;
    }

    private static CellKind binary(SpecializedGetters from, int index, ValueBuffer out) {
        out.write(from.getBinary(index));
        return CellKind.BYTES;
    }

    static CellKind text(Object value, ValueBuffer out) {
        out.write(value.toString());
        return CellKind.STRING;
    }

    private static Duration micros(long count) {
        return Duration.ofSeconds(count / 1_000_000, count % 1_000_000 * 1000);
    }

    private static CellKind interval(CalendarInterval value, ValueBuffer out) {
        return text(
                Period.of(0, value.months, value.days).normalized()
                        + micros(value.microseconds).toString().substring(1),
                out);
    }

    private static CellWriter array(CellWriter element) {
        return (from, at, out) -> {
            ArrayData items = from.getArray(at);
            out.write('[');
            for (int item = 0; item < items.numElements(); item++) {
                item(element, items, item, out);
            }
            return JsonText.close(']', out);
        };
    }

    private static CellWriter map(MapType type, String column) {
        CellWriter key = mappingOf(type.keyType(), column).writer();
        CellWriter value = mappingOf(type.valueType(), column).writer();
        return (from, at, out) -> {
            MapData entries = from.getMap(at);
            out.write('{');
            for (int entry = 0; entry < entries.numElements(); entry++) {
                int start = out.length();
                JsonText.key(key.orNull(entries.keyArray(), entry, out), start, out);
                item(value, entries.valueArray(), entry, out);
            }
            return JsonText.close('}', out);
        };
    }

    private static CellWriter struct(StructType type) {
        CellWriter[] members = of(type);
        List<byte[]> names =
                Arrays.stream(type.fieldNames()).map(JsonText::member).toList();
        return (from, at, out) -> {
            InternalRow row = from.getStruct(at, members.length);
            out.write('{');
            for (int member = 0; member < members.length; member++) {
                out.write(names.get(member));
                item(members[member], row, member, out);
            }
            return JsonText.close('}', out);
        };
    }

    private static void item(CellWriter writer, SpecializedGetters from, int index, ValueBuffer out) {
        int start = out.length();
        JsonText.item(writer.orNull(from, index, out), start, out);
    }
}
