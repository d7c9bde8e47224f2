package io.lading.connect;

import static io.lading.connect.DrivenTask.bytes;
import static io.lading.connect.DrivenTask.own;
import static io.lading.connect.DrivenTask.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lading.testkit.OnMariaDb;
import io.lading.testkit.TestDatabase;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.json.JsonConverter;
import org.apache.kafka.connect.sink.SinkRecord;

/** What JsonConverter changes, with its default settings, does not reach the table. */
class ConverterRepairTest {
    private static final String ROW = "'type':'struct','optional':true,'fields':[{'field':'id','type':'int32'},"
            + "{'field':'note','type':'string','optional':true,'default':'none'}]";

    /** As a worker wraps a record. */
    public static final class WorkersRecord extends SinkRecord {
        private final ConsumerRecord<byte[], byte[]> original;

        WorkersRecord(ConsumerRecord<byte[], byte[]> original, SchemaAndValue key, Object value) {
            super("orders", 0, key.schema(), key.value(), null, value, original.offset());
            this.original = original;
        }

        public ConsumerRecord<byte[], byte[]> originalRecord() {
            return original;
        }
    }

    private static List<SinkRecord> converted(
            boolean schemas, UnaryOperator<Object> transform, String... keysAndValues) {
        List<SinkRecord> log = new ArrayList<>();
        try (JsonConverter converter = new JsonConverter()) {
            converter.configure(Map.of("schemas.enable", schemas), false);
            for (int index = 0; index < keysAndValues.length; index += 2) {
                byte[] key = bytes(keysAndValues[index]);
                byte[] value = bytes(keysAndValues[index + 1]);
                log.add(new WorkersRecord(
                        new ConsumerRecord<>("orders", 0, log.size(), key, value),
                        converter.toConnectData("orders", key),
                        transform.apply(converter.toConnectData("orders", value).value())));
            }
        }
        return log;
    }

    private static String row(String payload) {
        return "{'schema':{" + ROW + "},'payload':" + payload + "}";
    }

    private static String update(int id, String before, String after) {
        return ("{'schema':{'type':'struct','fields':[{'field':'before',%s},{'field':'after',%1$s},"
                        + "{'field':'op','type':'string'}]},"
                        + "'payload':{'before':{'id':%d,'note':%s},'after':{'id':%2$d,'note':%s},'op':'u'}}")
                .formatted(ROW, id, before, after);
    }

    private static String notes(TestDatabase database) {
        return database.value("SELECT GROUP_CONCAT(IFNULL(note, 'NULL') ORDER BY id) FROM orders");
    }

    @OnMariaDb
    void numbersWithoutSchemasKeepEveryDigit(TestDatabase database) {
        database.execute("CREATE TABLE orders (id BIGINT UNSIGNED PRIMARY KEY, fee DECIMAL(40,20), parts JSON)");
        run(
                own(database),
                converted(
                        false,
                        value -> value,
                        null,
                        "{'id':1,'fee':1}",
                        null,
                        "{'id':9223372036854775808,'fee':0.10000000000000000001,'parts':[1.5,{'a':18446744073709551617}]}",
                        null,
                        "{'id':2,'fee':12345678901234567891e-1}",
                        null,
                        "{'id':18446744073709551615,'fee':3}",
                        "{'id':18446744073709551615}",
                        null));
        assertThat(database.rows("SELECT CONCAT_WS(' ', id, fee, parts) FROM orders ORDER BY id"))
                .containsExactly(
                        List.of("1 1.00000000000000000000"),
                        List.of("2 1234567890123456789.10000000000000000000"),
                        List.of("9223372036854775808 0.10000000000000000001 [1.5,{\"a\":18446744073709551617}]"));
    }

    @OnMariaDb
    void aRenamedNumberIsRefusedOnlyIfItLostDigits(TestDatabase database) {
        database.execute("CREATE TABLE orders (cost DECIMAL(40,20))");
        UnaryOperator<Object> rename = value -> new HashMap<>(Map.of("cost", ((Map<?, ?>) value).get("fee")));
        String[] records = {null, "{'fee':0.5,'dropped':0.10000000000000000001}", null, "{'fee':0.10000000000000000001}"
        };
        assertThatThrownBy(() -> run(own(database, "lading.mode=insert"), converted(false, rename, records)))
                .hasMessageContainingAll("offset 1", "lost digits", "lading.map");

        run(
                own(database, "lading.mode=insert", "lading.map=cost=fee", "lading.exclude=dropped"),
                converted(false, value -> value, records));
        assertThat(database.value("SELECT GROUP_CONCAT(cost ORDER BY cost) FROM orders"))
                .isEqualTo("0.10000000000000000001,0.50000000000000000000");
    }

    @OnMariaDb
    void nullStaysNullInARowInAnEnvelopeAndOutOfOne(TestDatabase database) {
        database.execute("CREATE TABLE orders (id INT PRIMARY KEY, note TEXT)");
        String[] rows = {null, row("{'id':1,'note':null}"), null, row("{'id':2,'note':'none'}")};
        run(own(database, "name=rows"), converted(true, value -> value, rows));
        run(
                own(database, "name=envelopes", "lading.format=debezium"),
                converted(true, value -> value, null, update(3, "'none'", "null"), null, update(4, "null", "'none'")));
        run(
                own(database, "name=unwrapped", "transforms=unwrap"),
                converted(
                        true,
                        value -> ((Struct) value).get("after"),
                        null,
                        update(5, "'none'", "null"),
                        null,
                        update(6, "null", "'none'")));
        assertThat(notes(database)).isEqualTo("NULL,none,NULL,none,NULL,none");

        run(
                own(database, "name=asked", "value.converter.replace.null.with.default=true"),
                converted(true, value -> value, rows));
        assertThat(notes(database)).startsWith("none,none,");
    }

    @OnMariaDb
    void aRenamedDefaultIsRefusedIfItMayStandForNull(TestDatabase database) {
        database.execute("CREATE TABLE orders (id INT PRIMARY KEY, remark TEXT)");
        Schema renamed = SchemaBuilder.struct()
                .field("id", Schema.INT32_SCHEMA)
                .field(
                        "remark",
                        SchemaBuilder.string().optional().defaultValue("none").build())
                .build();
        List<SinkRecord> log = converted(
                true,
                value -> new Struct(renamed)
                        .put("id", ((Struct) value).get("id"))
                        .put("remark", ((Struct) value).get("note")),
                null,
                row("{'id':1,'note':'none'}"),
                null,
                row("{'id':2,'note':null}"));
        assertThatThrownBy(() -> run(own(database, "transforms=rename"), log))
                .hasMessageContainingAll("offset 1", "replace.null.with.default=false");
        assertThat(database.rows("SELECT * FROM orders")).containsExactly(List.of("1", "none"));
    }
}
