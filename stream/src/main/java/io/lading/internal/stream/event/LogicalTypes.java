package io.lading.internal.stream.event;

import static io.lading.internal.stream.event.SourceType.plain;

import io.lading.Message;
import io.lading.Option;
import io.lading.WrongCallException;
import io.lading.internal.server.Sql;
import io.lading.spi.CellKind;
import io.lading.stream.ValueSchema;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The types of Debezium and Kafka Connect, whether a schema names them or {@code --source-type} does. */
final class LogicalTypes {
    private static final Pattern KNOWN_NAME = Pattern.compile(
            "(?:io\\.debezium\\.(?:time|data|data\\.geometry|data\\.vector)|org\\.apache\\.kafka\\.connect\\.data)\\.(\\w+?)"
                    // Debezium can distinguish its structured times' schemas with these.
                    + "(?:Precision\\d+)?(?:SourceColumn\\w*)?");
    private static final Pattern STATED = Pattern.compile("([\\w.-]+)(?::(-?\\d{1,4}))?");

    /** Debezium sets these under {@code column.propagate.source.type}. */
    private static final String COLUMN_TYPE = "__debezium.source.column.type";

    private static final String COLUMN_LENGTH = "__debezium.source.column.length";

    private static final SourceType BYTES = new SourceType("longblob", (value, cells) -> cells.addBytes(value.bytes()));
    private static final SourceType UNSIGNED = new SourceType("bigint unsigned", EventNumbers::unsigned);

    private LogicalTypes() {}

    static SourceType of(ValueSchema schema) {
        Matcher name = KNOWN_NAME.matcher(schema.name());
        SourceType logical = name.matches() ? named(name.group(1), schema) : null;
        if (logical != null) {
            return logical;
        }
        String declared = schema.parameters().getOrDefault(COLUMN_TYPE, "").toUpperCase(Locale.ROOT);
        return switch (schema.type()) {
            case "int8" -> plain("tinyint");
            case "int16" -> plain("smallint");
            case "int32" -> plain("int");
            case "int64" -> declared.startsWith("BIGINT UNSIGNED") ? UNSIGNED : plain("bigint");
            case "float", "float32" -> plain("float");
            case "double", "float64" -> plain("double");
            case "boolean" -> plain("boolean");
            case "string" -> plain(SourceType.varchar(declared.endsWith("CHAR") ? schema.number(COLUMN_LENGTH, 0) : 0));
            case "bytes" -> BYTES;
            case "array", "map", "struct" -> NestedValues.of(schema);
            case MySqlTypes.TYPE -> MySqlTypes.of(schema.name());
            default -> SourceType.UNKNOWN;
        };
    }

    /** A type as {@code --source-type} spells it. Any other text is a usage error. */
    static SourceType stated(String text) {
        Matcher parts = STATED.matcher(text);
        SourceType type = null;
        if (parts.matches()) {
            Matcher full = KNOWN_NAME.matcher(parts.group(1));
            type = stated(full.matches() ? full.group(1) : parts.group(1), parts.group(2));
        }
        if (type == null) {
            throw new WrongCallException(Message.of(
                    Option.SOURCE_TYPE,
                    " takes a logical type such as Decimal:SCALE, Date, MicroTime,"
                            + " Timestamp, MicroTimestamp, ZonedTimestamp, Bits or Json, or one of string, base64, base64-url,"
                            + " hex, utf8, binary:LENGTH, int64 and uint64, not \"" + text + "\"."));
        }
        return type;
    }

    private static @Nullable SourceType stated(String name, @Nullable String argument) {
        if (argument != null) {
            int number = Integer.parseInt(argument);
            return switch (name.toLowerCase(Locale.ROOT)) {
                case "decimal" -> EventNumbers.decimal(0, number);
                case "bits" -> EventNumbers.bits(number);
                case "binary" -> number > 0 && number <= 255 ? MySqlTypes.padded(number, MessageValue::bytes) : null;
                default -> null;
            };
        }
        return switch (name.toLowerCase(Locale.ROOT)) {
            case "decimal" -> null;
            case "string" -> plain("longtext");
            case "int64" -> plain("bigint");
            case "uint64" -> UNSIGNED;
            case "base64" -> BYTES;
            case "base64-url" ->
                bytes("URL-safe Base64", text -> Base64.getUrlDecoder().decode(text));
            case "hex" -> bytes("pairs of hex digits", text -> HexFormat.of().parseHex(text));
            case "utf8" -> SourceType.spelled("longblob", CellKind.BYTES);
            default -> named(name, ValueSchema.NONE);
        };
    }

    private static SourceType bytes(String spelling, Function<String, byte[]> decoder) {
        return new SourceType("longblob", (value, cells) -> {
            try {
                cells.addBytes(decoder.apply(value.text()));
            } catch (IllegalArgumentException e) {
                throw BadMessageException.expected(spelling);
            }
        });
    }

    private static @Nullable SourceType named(String name, ValueSchema schema) {
        String folded = name.toLowerCase(Locale.ROOT);
        return switch (folded) {
            case "decimal" ->
                EventNumbers.decimal(
                        schema.number("connect.decimal.precision", 0), schema.number("scale", EventNumbers.NO_SCALE));
            case "variablescaledecimal" -> new SourceType("decimal(65,30)", EventNumbers::variableScale);
            case "bits" -> EventNumbers.bits(schema.number("length", Long.SIZE));
            case "year" -> plain("year");
            case "microduration", "nanoduration" -> plain("bigint");
            case "interval" -> plain("varchar(100)");
            case "enum" -> plain(labelled("enum", schema));
            case "enumset" -> plain(labelled("set", schema));
            case "json" -> SourceType.spelled("json", CellKind.JSON);
            case "xml", "ltree" -> plain("longtext");
            case "uuid" -> plain("char(36)");
            case "geometry", "geography" -> new SourceType("geometry", Geometries::decode);
            case "point" -> new SourceType("point", Geometries::decode);
            case "floatvector", "doublevector" -> plain("json");
            default -> EventTimes.named(folded);
        };
    }

    /** Labels that the server might take for one another make a text column. */
    private static String labelled(String type, ValueSchema schema) {
        String allowed = schema.parameters().getOrDefault("allowed", "");
        List<String> labels = Stream.of(allowed.split("(?<!\\\\),", -1))
                .map(label -> label.replace("\\,", ","))
                .toList();
        boolean areDistinct = allowed.matches("[ -~]+")
                && labels.stream().allMatch(label -> label.equals(label.strip()) && !label.contains("\\"))
                && labels.stream().map(Sql::foldName).distinct().count() == labels.size();
        return areDistinct
                ? labels.stream().map(Sql::literal).collect(Collectors.joining(",", type + "(", ")"))
                : "longtext";
    }
}
