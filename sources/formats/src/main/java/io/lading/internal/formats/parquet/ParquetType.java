package io.lading.internal.formats.parquet;

import io.lading.internal.formats.HiveWriterZone;
import io.lading.spi.CellKind;
import io.lading.spi.DateTimeText;
import io.lading.spi.DateTimeText.Unit;
import io.lading.spi.FieldType;
import io.lading.spi.FieldType.Kind;
import io.lading.spi.ScalarText;
import io.lading.spi.ValueBuffer;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** What a stored column's values mean, by its logical type, or the older converted type, or else as they are stored. */
record ParquetType(@Nullable FieldType fieldType, PrimitiveDecoder decoder) {
    private static final long MICROS_IN_DAY = DateTimeText.SECONDS_IN_DAY * 1_000_000L;

    static ParquetType of(SchemaElement column, ParquetFooter footer) throws IOException {
        ParquetType known = column.isSetLogicalType() ? logical(column, column.logicalType, footer) : null;
        if (known == null && column.isSetConverted_type()) {
            known = converted(column, column.converted_type, footer);
        }
        return known == null ? stored(column.type, footer) : known;
    }

    private static @Nullable ParquetType logical(SchemaElement column, LogicalType type, ParquetFooter footer)
            throws IOException {
        if (type.isSetSTRING() || type.isSetENUM()) {
            return bytes(Kind.TEXT, CellKind.STRING);
        } else if (type.isSetJSON()) {
            return bytes(Kind.JSON, CellKind.JSON);
        } else if (type.isSetDECIMAL()) {
            return decimal(column.type, type.getDECIMAL().precision, type.getDECIMAL().scale);
        } else if (type.isSetINTEGER()) {
            return integer(column.type, type.getINTEGER().bitWidth, type.getINTEGER().isSigned);
        } else if (type.isSetDATE()) {
            return date(footer.calendar());
        } else if (type.isSetTIME()) {
            return time(column.type, unit(type.getTIME().unit));
        } else if (type.isSetTIMESTAMP()) {
            return timestamp(unit(type.getTIMESTAMP().unit), type.getTIMESTAMP().isAdjustedToUTC, footer);
        } else if (type.isSetUUID() && column.type_length == ScalarText.UUID_BYTES) {
            return new ParquetType(
                    FieldType.of(Kind.TEXT), (values, out) -> ScalarText.uuidFromBytes(copy(values, out)));
        } else if (type.isSetFLOAT16()) {
            return new ParquetType(
                    FieldType.of(Kind.FLOAT),
                    (values, out) -> ScalarText.float16(values.getBinary().get2BytesLittleEndian(), out));
        } else if (type.isSetUNKNOWN() && !column.isSetConverted_type()) {
            // Beside a converted type, such as INTERVAL, it only says that there is no logical one.
            return new ParquetType(null, (values, out) -> {
                throw new IOException("a column of the type NULL has a value");
            });
        }
        return null;
    }

    private static @Nullable ParquetType converted(SchemaElement column, ConvertedType type, ParquetFooter footer)
            throws IOException {
        return switch (type) {
            case UTF8, ENUM -> bytes(Kind.TEXT, CellKind.STRING);
            case JSON -> bytes(Kind.JSON, CellKind.JSON);
            case DECIMAL -> decimal(column.type, column.precision, column.scale);
            case DATE -> date(footer.calendar());
            case TIME_MILLIS -> time(column.type, Unit.MILLIS);
            case TIME_MICROS -> time(column.type, Unit.MICROS);
            case TIMESTAMP_MILLIS -> timestamp(Unit.MILLIS, true, footer);
            case TIMESTAMP_MICROS -> timestamp(Unit.MICROS, true, footer);
            case INT_8, UINT_8 -> integer(column.type, Byte.SIZE, type == ConvertedType.INT_8);
            case INT_16, UINT_16 -> integer(column.type, Short.SIZE, type == ConvertedType.INT_16);
            case INT_32, UINT_32 -> integer(column.type, Integer.SIZE, type == ConvertedType.INT_32);
            case INT_64, UINT_64 -> integer(column.type, Long.SIZE, type == ConvertedType.INT_64);
            case INTERVAL ->
                column.type_length != DateTimeText.INTERVAL_BYTES
                        ? null
                        : new ParquetType(
                                FieldType.of(Kind.TEXT),
                                (values, out) -> DateTimeText.intervalFromBytes(copy(values, out)));
            case BSON, MAP, MAP_KEY_VALUE, LIST -> null;
        };
    }

    private static ParquetType stored(Type type, ParquetFooter footer) {
        return switch (type) {
            case BOOLEAN ->
                new ParquetType(
                        FieldType.of(Kind.BOOLEAN), (values, out) -> ScalarText.truth(values.getBoolean(), out));
            case INT32 -> integer(type, Integer.SIZE, true);
            case INT64 -> integer(type, Long.SIZE, true);
            case INT96 -> int96(footer.int96Calendar(), footer.int96IsInstant(), footer.writerZone());
            case FLOAT ->
                new ParquetType(FieldType.of(Kind.FLOAT), (values, out) -> ScalarText.float32(values.getFloat(), out));
            case DOUBLE ->
                new ParquetType(
                        FieldType.of(Kind.DOUBLE), (values, out) -> ScalarText.float64(values.getDouble(), out));
            case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> bytes(Kind.BYTES, CellKind.BYTES);
        };
    }

    private static ValueBuffer copy(ColumnReader values, ValueBuffer out) throws IOException {
        values.getBinary().writeTo(out);
        return out;
    }

    private static ParquetType bytes(Kind kind, CellKind cell) {
        return new ParquetType(FieldType.of(kind), (values, out) -> {
            copy(values, out);
            return cell;
        });
    }

    private static ParquetType integer(Type stored, int bits, boolean signed) {
        FieldType type = FieldType.integer(bits, signed);
        if (stored == Type.INT32) {
            long mask = signed ? -1 : 0xFFFF_FFFFL;
            return new ParquetType(type, (values, out) -> ScalarText.integer(values.getInteger() & mask, out));
        }
        return signed
                ? new ParquetType(type, (values, out) -> ScalarText.integer(values.getLong(), out))
                : new ParquetType(type, (values, out) -> ScalarText.unsigned(values.getLong(), out));
    }

    private static ParquetType decimal(Type stored, int precision, int scale) throws IOException {
        ScalarText.checkDecimal(precision, scale);
        FieldType type = FieldType.decimal(precision, scale);
        if (stored == Type.INT32 || stored == Type.INT64) {
            return new ParquetType(type, (values, out) -> ScalarText.decimal(count(stored, values), scale, out));
        }
        return new ParquetType(
                type, (values, out) -> ScalarText.decimalFromBytes(out.length(), scale, copy(values, out)));
    }

    private static long count(Type stored, ColumnReader values) {
        return stored == Type.INT32 ? values.getInteger() : values.getLong();
    }

    private static Unit unit(TimeUnit unit) throws IOException {
        if (!unit.isSet()) {
            throw new IOException("a time has no known unit");
        }
        return unit.isSetMILLIS() ? Unit.MILLIS : unit.isSetMICROS() ? Unit.MICROS : Unit.NANOS;
    }

    private static ParquetType date(DateTimeText calendar) {
        return new ParquetType(FieldType.of(Kind.DATE), (values, out) -> calendar.date(values.getInteger(), out));
    }

    private static ParquetType time(Type stored, Unit unit) {
        return new ParquetType(
                new FieldType(Kind.TIME, 0, unit.digits()),
                (values, out) -> DateTimeText.time(count(stored, values), unit, out));
    }

    private static ParquetType timestamp(Unit unit, boolean instant, ParquetFooter footer) {
        DateTimeText calendar = footer.calendar();
        HiveWriterZone zone = instant ? footer.writerZone() : null;
        return new ParquetType(
                new FieldType(Kind.DATETIME, 0, unit.digits()),
                zone != null
                        ? (values, out) -> zone.timestamp(calendar, values.getLong(), unit, out)
                        : (values, out) -> calendar.timestamp(values.getLong(), unit, instant, out));
    }

    /** Nanoseconds of the day, then a Julian day number. */
    private static ParquetType int96(DateTimeText calendar, boolean instant, @Nullable HiveWriterZone zone) {
        return new ParquetType(new FieldType(Kind.DATETIME, 0, Unit.NANOS.digits()), (values, out) -> {
            ByteBuffer parts = values.getBinary().toByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
            long nanos = parts.getLong();
            long days = (long) parts.getInt() - DateTimeText.EPOCH_JULIAN_DAY;
            if (nanos < 0) {
                // Spark's count of microseconds overflows in the year 287564 or so; overflowing again undoes it.
                return calendar.timestamp(days * MICROS_IN_DAY + nanos / 1000, Unit.MICROS, instant, out);
            }
            long seconds = days * DateTimeText.SECONDS_IN_DAY + nanos / 1_000_000_000;
            int nano = (int) (nanos % 1_000_000_000);
            return zone != null
                    ? zone.timestamp(calendar, seconds, nano, out)
                    : calendar.timestamp(seconds, nano, instant, out);
        });
    }
}
