package io.lading.connect;

import io.lading.stream.Payload;
import io.lading.stream.ValueSchema;
import io.lading.stream.spi.BoundedCache;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Date;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.data.Timestamp;
import org.jspecify.annotations.Nullable;

/** Turns Connect's values and schemas into payloads. One thread uses it. */
final class ConnectValueAdapter {
    private static final int MAX_SCHEMAS = 2000;
    private static final String TIME_TYPES = "io.debezium.time.";

    /**
     * The ways in which Confluent's sink can be told to read values.
     *
     * @param defaultForNull whether a field's default replaces NULL
     * @param timestampFields plain 64-bit fields that count {@code unit}s since 1970
     * @param hasZone whether timestamps are instants, and not wall-clock values
     */
    record ValueRules(boolean defaultForNull, Set<String> timestampFields, ChronoUnit unit, boolean hasZone) {
        static final ValueRules DEFAULT = new ValueRules(false, Set.of(), ChronoUnit.MICROS, false);
    }

    /** A schema, and what its values that are not null become. */
    private record Mapping(ValueSchema schema, UnaryOperator<Object> conversion) {
        @Nullable
        Object convert(@Nullable Object value) {
            return value == null ? null : conversion.apply(value);
        }
    }

    private final ValueRules valueRules;
    private final Consumer<Risk> risks;

    private final BoundedCache<Schema, Mapping> byIdentity = BoundedCache.byIdentity(MAX_SCHEMAS);
    private final BoundedCache<Schema, Mapping> byContent = BoundedCache.byEquality(MAX_SCHEMAS);

    /** What a converter may have done to a value, which cannot be seen from here. */
    enum Risk {
        NULL_REPLACED,
        DIGITS_LOST
    }

    ConnectValueAdapter(ValueRules valueRules, Consumer<Risk> risks) {
        this.valueRules = valueRules;
        this.risks = risks;
    }

    Payload typed(@Nullable Schema given, @Nullable Object value) {
        Schema schema = value instanceof Struct struct ? struct.schema() : given;
        if (schema == null) {
            return Payload.of(schemaless(value));
        }
        Mapping mapping = byIdentity.get(schema, unseen -> byContent.get(unseen, this::mapping));
        return Payload.of(mapping.convert(value), mapping.schema());
    }

    private @Nullable Object schemaless(@Nullable Object value) {
        if (value instanceof Map<?, ?> map) {
            Map<@Nullable Object, @Nullable Object> members = new LinkedHashMap<>();
            map.forEach((name, member) -> members.put(name, schemaless(member)));
            return members;
        }
        if (value instanceof List<?> list) {
            return list.stream().map(this::schemaless).toList();
        }
        if (value instanceof Double) {
            risks.accept(Risk.DIGITS_LOST);
        }
        if (value instanceof Struct) {
            return typed(null, value).content();
        }
        return value instanceof Date date ? Instant.ofEpochMilli(millis(date)).toString() : value;
    }

    private Mapping mapping(Schema schema) {
        return switch (schema.type()) {
            case STRUCT -> struct(schema);
            case ARRAY -> array(schema);
            case MAP -> map(schema);
            default -> scalar(schema);
        };
    }

    private Mapping scalar(Schema schema) {
        if (valueRules.hasZone() && Timestamp.LOGICAL_NAME.equals(schema.name())) {
            return instant(ChronoUnit.MILLIS);
        }
        // A Date is read by its count alone: its own fields go by the JVM's zone and the Julian calendar.
        long millisEach =
                org.apache.kafka.connect.data.Date.LOGICAL_NAME.equals(schema.name()) ? TimeUnit.DAYS.toMillis(1) : 1;
        return new Mapping(
                describe(schema, Map.of(), null),
                value -> value instanceof Date date ? Math.floorDiv(millis(date), millisEach) : value);
    }

    @SuppressWarnings("JavaUtilDate") // Connect's types are Dates, and those of java.sql have no toInstant.
    private static long millis(Date date) {
        return date.getTime();
    }

    private static Mapping instant(ChronoUnit unit) {
        return new Mapping(
                new ValueSchema("string", TIME_TYPES + "ZonedTimestamp", Map.of(), Map.of(), null),
                value -> Instant.EPOCH
                        .plus(value instanceof Date date ? millis(date) : (Long) value, unit)
                        .toString());
    }

    private Mapping countedTime() {
        ChronoUnit unit = valueRules.unit();
        String type =
                unit == ChronoUnit.NANOS ? "NanoTimestamp" : unit == ChronoUnit.MICROS ? "MicroTimestamp" : "Timestamp";
        return valueRules.hasZone()
                ? instant(unit)
                : new Mapping(new ValueSchema("int64", TIME_TYPES + type, Map.of(), Map.of(), null), value -> value);
    }

    private Mapping struct(Schema schema) {
        List<Field> fields = schema.fields();
        List<String> names = fields.stream().map(Field::name).toList();
        List<Mapping> mappings = new ArrayList<>();
        Map<String, ValueSchema> schemas = new HashMap<>();
        for (Field field : fields) {
            Schema member = field.schema();
            boolean counted = valueRules.timestampFields().contains(field.name())
                    && member.type() == Schema.Type.INT64
                    && member.name() == null;
            Mapping mapping = counted ? countedTime() : mapping(member);
            mappings.add(mapping);
            schemas.put(field.name(), mapping.schema());
            // Debezium's source block has such a field too, which is no column.
            if (member.isOptional()
                    && member.defaultValue() != null
                    && !field.name().equals("snapshot")) {
                risks.accept(Risk.NULL_REPLACED);
            }
        }
        return new Mapping(describe(schema, schemas, null), value -> {
            List<@Nullable Object> members = new ArrayList<>(names.size());
            for (int index = 0; index < names.size(); index++) {
                members.add(mappings.get(index).convert(member((Struct) value, fields.get(index))));
            }
            return new Payload.StructValue(names, members);
        });
    }

    private @Nullable Object member(Struct struct, Field field) {
        Schema schema = field.schema();
        Object value = struct.getWithoutDefault(field.name());
        return value == null && (valueRules.defaultForNull() || !schema.isOptional()) ? schema.defaultValue() : value;
    }

    private Mapping array(Schema schema) {
        Mapping elements = mapping(schema.valueSchema());
        return new Mapping(
                describe(schema, Map.of(), elements.schema()),
                value -> ((List<?>) value).stream().map(elements::convert).toList());
    }

    private Mapping map(Schema schema) {
        Mapping keys = mapping(schema.keySchema());
        Mapping values = mapping(schema.valueSchema());
        return new Mapping(describe(schema, Map.of(), values.schema()), value -> {
            Map<@Nullable Object, @Nullable Object> members = new LinkedHashMap<>();
            ((Map<?, ?>) value).forEach((key, member) -> members.put(keys.convert(key), values.convert(member)));
            return members;
        });
    }

    private static ValueSchema describe(
            Schema schema, Map<String, ValueSchema> fields, @Nullable ValueSchema elements) {
        return new ValueSchema(
                schema.type().name().toLowerCase(Locale.ROOT),
                schema.name(),
                Objects.requireNonNullElse(schema.parameters(), Map.of()),
                fields,
                elements);
    }
}
