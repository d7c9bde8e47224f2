package io.lading.internal.formats;

import static io.lading.harness.LadingRunner.rows;
import static io.lading.internal.formats.TypedFiles.avroRecord;
import static io.lading.internal.formats.TypedFiles.avroSchema;
import static io.lading.internal.formats.TypedFiles.columns;
import static org.assertj.core.api.Assertions.assertThat;

import io.lading.harness.LadingRunner;
import io.lading.internal.formats.TypedFiles.Item;
import io.lading.testkit.OnBothServers;
import io.lading.testkit.OnMariaDb;
import io.lading.testkit.TestDatabase;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.avro.Conversions;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.generic.GenericData;
import org.junit.jupiter.api.io.TempDir;

class AvroTest {
    /** A field, its value or a function from its schema to that, and the column that it must become. */
    private record Case(String type, Object value, String column) {}

    @TempDir
    Path folder;

    private static String logical(String type, String name) {
        return "{'type':'" + type + "','logicalType':'" + name + "'}";
    }

    private static String fixed(String name, int size, String more) {
        return "{'type':'fixed','name':'" + name + "','size':" + size + more + "}";
    }

    private static Function<Schema, Object> fixedValue(String hex) {
        return schema -> new GenericData.Fixed(schema, HexFormat.of().parseHex(hex));
    }

    private static List<Case> cases() {
        Function<Schema, Object> symbol = schema -> new GenericData.EnumSymbol(schema, "B");
        Function<Schema, Object> chain = schema -> avroRecord(schema, 1, avroRecord(schema, 2, null));
        return List.of(
                new Case("'null'", null, "varchar(255): null"),
                new Case("'boolean'", false, "tinyint(1): 0"),
                new Case("'int'", Integer.MIN_VALUE, "int: -2147483648"),
                new Case("['null','long']", null, "bigint: null"),
                new Case("'float'", 1.1f, "float: 1.1"),
                new Case("'double'", Double.NEGATIVE_INFINITY, "varchar(16): -Infinity"),
                new Case("['string','null']", "NA 🚢", "varchar(16): NA 🚢"),
                new Case("'bytes'", ByteBuffer.wrap(new byte[] {0, -1}), "varbinary(16): 00FF"),
                new Case(fixed("f", 2, ""), fixedValue("0102"), "varbinary(16): 0102"),
                new Case("{'type':'enum','name':'e','symbols':['A','B']}", symbol, "varchar(16): B"),
                new Case(
                        "{'type':'bytes','logicalType':'decimal','precision':9,'scale':2}",
                        ByteBuffer.wrap(new byte[] {-1}),
                        "decimal(9,2): -0.01"),
                new Case(
                        fixed("d", 3, ",'logicalType':'decimal','precision':5"),
                        fixedValue("000100"),
                        "decimal(5,0): 256"),
                new Case(
                        logical("bytes", "big-decimal"),
                        new Conversions.BigDecimalConversion().toBytes(new BigDecimal("1.250"), null, null),
                        "decimal(12,3): 1.250"),
                new Case(logical("int", "date"), 19_727, "date: 2024-01-05"),
                new Case(logical("int", "time-millis"), 1, "time(3): 00:00:00.001"),
                new Case(logical("long", "time-micros"), 3_600_000_000L, "time(6): 01:00:00.000000"),
                new Case(logical("long", "timestamp-millis"), -1L, "datetime(3): 1970-01-01 01:59:59.999"),
                new Case(logical("long", "timestamp-micros"), 1L, "datetime(6): 1970-01-01 02:00:00.000001"),
                new Case(logical("long", "timestamp-nanos"), 1000L, "datetime(6): 1970-01-01 02:00:00.000001"),
                new Case(logical("long", "local-timestamp-millis"), 1L, "datetime(3): 1970-01-01 00:00:00.001"),
                new Case(logical("long", "local-timestamp-micros"), 1L, "datetime(6): 1970-01-01 00:00:00.000001"),
                new Case(logical("long", "local-timestamp-nanos"), 1L, "varchar(64): 1970-01-01T00:00:00.000000001"),
                new Case(logical("long", "unheard-of"), 5L, "bigint: 5"),
                new Case(logical("int", "timestamp-millis"), 5, "int: 5"),
                new Case(
                        fixed("u", 16, ",'logicalType':'uuid'"),
                        fixedValue("ff".repeat(16)),
                        "varchar(64): ffffffff-ffff-ffff-ffff-ffffffffffff"),
                new Case(
                        fixed("s", 12, ",'logicalType':'duration'"),
                        fixedValue("ffffffff" + "00".repeat(8)),
                        "varchar(32): P4294967295M0DT0.000S"),
                new Case("{'type':'array','items':['int','string']}", List.of(1, "1"), "json: [1,\"1\"]"),
                new Case("{'type':'map','values':'boolean'}", Map.of("\t", true), "json: {\"\\t\":true}"),
                new Case("['null','int','string']", "x", "json: \"x\""),
                new Case(
                        "{'type':'record','name':'n','fields':[{'name':'a','type':'int'},{'name':'b','type':['null','n']}]}",
                        chain,
                        "json: {\"a\":1,\"b\":{\"a\":2,\"b\":null}}"));
    }

    @OnBothServers
    @SuppressWarnings("unchecked")
    void everyTypeKeepsItsTypeAndValue(TestDatabase database) throws IOException {
        List<Case> cases = cases();
        Schema schema = avroSchema("{'name':'id','type':'int'}"
                + cases.stream()
                        .map(each -> ",{'name':'c" + cases.indexOf(each) + "','type':" + each.type + "}")
                        .collect(Collectors.joining()));
        List<Object> row = new ArrayList<>(List.of(1));
        List<String> expected = new ArrayList<>();
        for (Case each : cases) {
            Schema.Field field = schema.getFields().get(row.size());
            row.add(
                    each.value instanceof Function<?, ?> maker
                            ? ((Function<Schema, Object>) maker).apply(field.schema())
                            : each.value);
            expected.add(field.name() + " " + each.column);
        }
        String file = TypedFiles.avro(
                folder.resolve("t.avro"), schema, CodecFactory.nullCodec(), List.<Object[]>of(row.toArray()));
        LadingRunner lading = LadingRunner.on(database, folder);

        lading.load(file, "--key", "id", "--time-zone", "+02:00").exits(0);

        assertThat(columns(database, "t")).containsExactlyElementsOf(expected);
        lading.verify(file, "--time-zone", "+02:00").exits(0);
    }

    @OnMariaDb
    void readsEveryCodec(TestDatabase database) throws IOException {
        List<Item> items = TypedFiles.items(1, 1500, "é");
        for (String codec : List.of("deflate", "snappy", "bzip2", "xz", "zstandard")) {
            String file = TypedFiles.avro(folder.resolve(codec + ".avro"), items, CodecFactory.fromString(codec));

            LadingRunner.on(database, folder).load(file).exits(0);

            assertThat(rows(database, "SELECT * FROM " + codec + " ORDER BY id"))
                    .isEqualTo(TypedFiles.shown(items));
        }
    }

    @OnMariaDb
    void valuesPastTheLimitsAreRefused(TestDatabase database) throws IOException {
        Schema schema = avroSchema("{'name':'next','type':['null','r','bytes']}");
        Object nested = null;
        for (int depth = 0; depth < 210; depth++) {
            nested = avroRecord(schema, nested);
        }
        LadingRunner lading = LadingRunner.on(database, folder);
        Map<String, Object> values =
                Map.of("more than 200 deep", nested, "more than 64 MiB", ByteBuffer.allocate(65 << 20));

        for (Map.Entry<String, Object> value : values.entrySet()) {
            String file = TypedFiles.avro(
                    folder.resolve("t.avro"), schema, CodecFactory.zstandardCodec(1), List.<Object[]>of(new Object[] {
                        value.getValue()
                    }));
            assertThat(lading.load(file).exits(1).err()).contains(value.getKey(), "limit");
        }
    }
}
