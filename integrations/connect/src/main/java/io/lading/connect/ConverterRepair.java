package io.lading.connect;

import io.lading.Message;
import io.lading.Option;
import io.lading.connect.OriginalJson.Inexact;
import io.lading.stream.spi.ChangeEvent.Fault;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/**
 * Undoes what JsonConverter does to values, from the record's original JSON. Without schemas it rounds fractions to
 * doubles and wraps integers past 64 bits. With schemas, it and many transforms put a field's default in the place of
 * null. Fields are matched by name.
 */
record ConverterRepair(Nulls nulls) {
    /** What is done about a field that holds its default. */
    enum Nulls {
        /** Defaults are wanted, or nothing can have put them in. */
        LEAVE,
        /** It becomes null where the original has null under its name. */
        RESTORE,
        /** The same, and a default with no original is a bad record if it may stand for a renamed null. */
        RESTORE_OR_REJECT
    }

    /** A value may have been changed, and a transform has moved it, so that its original cannot be told. */
    static final class UnknownOriginalException extends RuntimeException {
        private static final long serialVersionUID = 1L;

        final transient Fault fault;

        UnknownOriginalException(Fault fault) {
            super(null, null, false, false);
            this.fault = fault;
        }
    }

    static ConverterRepair of(SinkSettings settings) {
        String replaces = "value.converter.replace.null.with.default";
        boolean keepsNulls = settings.hasValue(replaces, "false");
        boolean wantsDefaults = settings.hasValue(replaces, "true")
                || (settings.rules != null && settings.rules.valueRules().defaultForNull());
        if (wantsDefaults || (keepsNulls && !settings.given.containsKey("transforms"))) {
            return new ConverterRepair(Nulls.LEAVE);
        }
        return new ConverterRepair(keepsNulls ? Nulls.RESTORE : Nulls.RESTORE_OR_REJECT);
    }

    /** @param original the key's or the value's bytes, if the worker has kept them */
    @Nullable
    Object repair(@Nullable Schema schema, @Nullable Object value, @Nullable Object original) {
        if (!(original instanceof byte[] json) || value == null) {
            return value;
        }
        if (value instanceof Struct struct) {
            if (nulls != Nulls.LEAVE && holdsDefault(struct)) {
                restoreNulls(struct, OriginalJson.payload(OriginalJson.read(json)));
            }
            return struct;
        }
        return schema == null && OriginalJson.mayHaveInexactNumber(json)
                ? withExactNumbers("", value, OriginalJson.read(json))
                : value;
    }

    private static boolean holdsDefault(Struct struct) {
        for (Field field : struct.schema().fields()) {
            Object member = struct.getWithoutDefault(field.name());
            if (isDefault(field, member)
                    || (member instanceof Struct nested && isData(field) && holdsDefault(nested))) {
                return true;
            }
        }
        return false;
    }

    private static boolean isDefault(Field field, @Nullable Object member) {
        return member != null
                && field.schema().isOptional()
                && Objects.deepEquals(member, field.schema().defaultValue());
    }

    /** Debezium's source block always holds a default. */
    private static boolean isData(Field field) {
        return !(field.name().equals("source")
                && String.valueOf(field.schema().name()).startsWith("io.debezium."));
    }

    private void restoreNulls(Struct struct, @Nullable Object original) {
        Predicate<Object> isField = name -> struct.schema().field(String.valueOf(name)) != null;
        Map<?, ?> members = counterpart(original, isField);
        for (Field field : struct.schema().fields()) {
            Object member = struct.getWithoutDefault(field.name());
            boolean isMatched = members.containsKey(field.name());
            if (isDefault(field, member)) {
                if (isMatched && members.get(field.name()) == null) {
                    struct.put(field, null);
                } else if (!isMatched
                        && nulls == Nulls.RESTORE_OR_REJECT
                        && holds(unmatched(members, isField), Objects::isNull)) {
                    throw new UnknownOriginalException(new Fault(
                            field.name(),
                            null,
                            "The field holds its default, which may stand for a null that a transform has renamed.",
                            "Set value.converter.replace.null.with.default=false, and the same on each transform that"
                                    + " has that setting."));
                }
            } else if (member instanceof Struct nested && isData(field)) {
                restoreNulls(nested, isMatched ? members.get(field.name()) : unmatched(members, isField));
            }
        }
    }

    private static @Nullable Object withExactNumbers(String name, @Nullable Object value, @Nullable Object original) {
        if (value instanceof Map<?, ?> map) {
            Map<?, ?> members = counterpart(original, map::containsKey);
            Map<@Nullable Object, @Nullable Object> repaired = new LinkedHashMap<>();
            map.forEach((key, member) -> repaired.put(
                    key,
                    withExactNumbers(
                            String.valueOf(key),
                            member,
                            members.containsKey(key) ? members.get(key) : unmatched(members, map::containsKey))));
            return repaired;
        }
        if (value instanceof List<?> list) {
            List<@Nullable Object> repaired = new ArrayList<>();
            for (Object element : list) {
                Object counterpart = original instanceof List<?> elements && elements.size() == list.size()
                        ? elements.get(repaired.size())
                        : original;
                repaired.add(withExactNumbers(name, element, counterpart));
            }
            return repaired;
        }
        Predicate<@Nullable Object> isItsOriginal = number ->
                number instanceof Inexact inexact && inexact.converted().equals(value);
        if (original instanceof Inexact inexact && isItsOriginal.test(inexact)) {
            return inexact.exact();
        }
        if (value instanceof Number && holds(original, isItsOriginal)) {
            throw new UnknownOriginalException(new Fault(
                    name.isEmpty() ? null : name,
                    value.toString(),
                    Message.of("JsonConverter has lost digits of the number, and a transform has renamed its field."),
                    Message.of("Leave out the transform, and name the column with ", Option.MAP, ".")));
        }
        return value;
    }

    /** The original's members. Where a transform has taken the row out of Debezium's envelope, they are the row's. */
    private static Map<?, ?> counterpart(@Nullable Object original, Predicate<Object> hasField) {
        if (!(original instanceof Map<?, ?> members)) {
            return new HashMap<>();
        }
        Object row = members.get("after") == null ? members.get("before") : members.get("after");
        return members.containsKey("op") && !hasField.test("after") && row instanceof Map<?, ?> unwrapped
                ? unwrapped
                : members;
    }

    private static Map<?, ?> unmatched(Map<?, ?> members, Predicate<Object> hasField) {
        Map<Object, @Nullable Object> left = new HashMap<>(members);
        left.keySet().removeIf(hasField);
        return left;
    }

    private static boolean holds(@Nullable Object original, Predicate<@Nullable Object> wanted) {
        if (original instanceof Map<?, ?> members) {
            return holds(members.values(), wanted);
        }
        return original instanceof Collection<?> parts
                ? parts.stream().anyMatch(part -> holds(part, wanted))
                : wanted.test(original);
    }
}
