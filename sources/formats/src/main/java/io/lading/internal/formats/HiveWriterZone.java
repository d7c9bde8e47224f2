package io.lading.internal.formats;

import io.lading.internal.source.typed.UnreadableException;
import io.lading.spi.CellKind;
import io.lading.spi.DateTimeText;
import io.lading.spi.ValueBuffer;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.util.TimeZone;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The zone that Hive notes in Avro and Parquet files. Its timestamps name no zone, but it stores each as the instant
 * that the value would be in this one, so they are turned back.
 */
public final class HiveWriterZone {
    private final ZoneId zone;

    /** Java's older rules, if Hive used those. They lack the local mean times of before 1900. */
    private final @Nullable TimeZone legacyRules;

    private HiveWriterZone(ZoneId zone, boolean legacy) {
        this.zone = zone;
        legacyRules = legacy ? TimeZone.getTimeZone(zone) : null;
    }

    /** Null if the file's metadata names none. */
    public static @Nullable HiveWriterZone of(Function<String, @Nullable String> metadata) {
        String name = metadata.apply("writer.time.zone");
        if (name == null || name.isEmpty()) {
            return null;
        }
        try {
            return new HiveWriterZone(
                    ZoneId.of(name, ZoneId.SHORT_IDS), "true".equals(metadata.apply("writer.zone.conversion.legacy")));
        } catch (DateTimeException e) {
            throw new UnreadableException("its times were written in the zone " + name + ", which Java does not know");
        }
    }

    public CellKind timestamp(DateTimeText calendar, long count, DateTimeText.Unit unit, ValueBuffer out) {
        return timestamp(calendar, unit.seconds(count), unit.nanoOfSecond(count), out);
    }

    public CellKind timestamp(DateTimeText calendar, long epochSecond, int nano, ValueBuffer out) {
        int offset = legacyRules != null
                ? legacyRules.getOffset(epochSecond * 1000) / 1000
                : zone.getRules().getOffset(Instant.ofEpochSecond(epochSecond)).getTotalSeconds();
        return calendar.timestamp(epochSecond + offset, nano, false, out);
    }
}
