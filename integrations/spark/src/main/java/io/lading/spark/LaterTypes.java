package io.lading.spark;

import io.lading.LadingException;
import io.lading.internal.job.AftermathException;
import io.lading.internal.source.typed.DateTimeText;
import io.lading.spi.CellKind;
import java.lang.reflect.Method;
import java.util.Arrays;
import org.apache.spark.sql.types.DataType;

/** Spells the types whose classes Spark 3.5 lacks. */
final class LaterTypes {
    private static final String SHAPES = "org.apache.spark.sql.catalyst.util.STUtils";

    private LaterTypes() {}

    /** A variant's text is its JSON, with times in UTC. */
    static Spellings.Spelling variant(DataType type) {
        return (from, at, out) -> {
            out.write(from.get(at, type).toString());
            return CellKind.JSON;
        };
    }

    static Spellings.Spelling nanos(DataType type, boolean instant) {
        return (from, at, out) -> {
            Object value = from.get(at, type);
            try {
                long micros = value.getClass().getField("epochMicros").getLong(value);
                int rest = value.getClass().getField("nanosWithinMicro").getInt(value);
                return DateTimeText.GREGORIAN.timestamp(
                        Math.floorDiv(micros, 1_000_000), Math.floorMod(micros, 1_000_000) * 1000 + rest, instant, out);
            } catch (ReflectiveOperationException e) {
                throw unspellable(type, e);
            }
        };
    }

    /** @param function Spark's, which gives well-known text with its SRID */
    static Spellings.Spelling shape(DataType type, String function, String column) {
        Method toText;
        try {
            toText = Arrays.stream(Class.forName(SHAPES).getMethods())
                    .filter(method -> method.getName().equals(function))
                    .findFirst()
                    .orElseThrow(() -> Spellings.unknown(type, column));
        } catch (ClassNotFoundException e) {
            throw Spellings.unknown(type, column);
        }
        return (from, at, out) -> {
            try {
                return Spellings.text(toText.invoke(null, from.get(at, type)), out);
            } catch (ReflectiveOperationException e) {
                throw unspellable(type, e);
            }
        };
    }

    private static LadingException unspellable(DataType type, Exception cause) {
        return new AftermathException(
                LadingException.Kind.REFUSED,
                "Lading cannot spell this Spark's " + type.simpleString() + ". Cast it to a string.",
                cause);
    }
}
