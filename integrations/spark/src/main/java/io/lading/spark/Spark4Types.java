package io.lading.spark;

import io.lading.LadingException;
import io.lading.spi.CellKind;
import io.lading.spi.DateTimeText;
import java.lang.reflect.Method;
import java.util.Arrays;
import org.apache.spark.sql.types.DataType;

/** Writes values of the types whose classes Spark 3.5 lacks. */
final class Spark4Types {
    private static final String GEOMETRY_FUNCTIONS = "org.apache.spark.sql.catalyst.util.STUtils";

    private Spark4Types() {}

    /** A variant's text is its JSON, with times in UTC. */
    static SparkTypes.CellWriter variant(DataType type) {
        return (from, at, out) -> {
            out.write(from.get(at, type).toString());
            return CellKind.JSON;
        };
    }

    static SparkTypes.CellWriter nanos(DataType type, boolean instant) {
        return (from, at, out) -> {
            Object value = from.get(at, type);
            try {
                long micros = value.getClass().getField("epochMicros").getLong(value);
                int rest = value.getClass().getField("nanosWithinMicro").getInt(value);
                return DateTimeText.GREGORIAN.timestamp(
                        Math.floorDiv(micros, 1_000_000), Math.floorMod(micros, 1_000_000) * 1000 + rest, instant, out);
            } catch (ReflectiveOperationException e) {
                throw unreadable(type, e);
            }
        };
    }

    /** @param function Spark's, which gives well-known text with its SRID */
    static SparkTypes.CellWriter geometry(DataType type, String function, String column) {
        Method toText;
        try {
            toText = Arrays.stream(Class.forName(GEOMETRY_FUNCTIONS).getMethods())
                    .filter(method -> method.getName().equals(function))
                    .findFirst()
                    .orElseThrow(() -> SparkTypes.unknown(type, column));
        } catch (ClassNotFoundException e) {
            throw SparkTypes.unknown(type, column);
        }
        return (from, at, out) -> {
            try {
                return SparkTypes.text(toText.invoke(null, from.get(at, type)), out);
            } catch (ReflectiveOperationException e) {
                throw unreadable(type, e);
            }
        };
    }

    private static LadingException unreadable(DataType type, Exception cause) {
        return new LadingException(
                LadingException.Kind.REFUSED,
                "Lading cannot write this Spark's " + type.simpleString() + ". Cast it to a string.",
                cause);
    }
}
