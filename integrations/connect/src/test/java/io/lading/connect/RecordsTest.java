package io.lading.connect;

import static io.lading.connect.DrivenTask.bytes;
import static io.lading.connect.DrivenTask.json;
import static io.lading.connect.DrivenTask.own;
import static io.lading.connect.DrivenTask.record;
import static io.lading.connect.DrivenTask.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lading.testkit.OnBothServers;
import io.lading.testkit.OnMariaDb;
import io.lading.testkit.TestDatabase;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.data.Date;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.data.Time;
import org.apache.kafka.connect.data.Timestamp;
import org.apache.kafka.connect.json.JsonConverter;
import org.apache.kafka.connect.sink.SinkRecord;
import org.junit.jupiter.api.Test;

/** What each kind of converter hands over. */
class RecordsTest {
    @OnMariaDb
    void aBadRecordsRemedyNamesTheSettingAndNotTheFlag(TestDatabase database) {
        database.execute("CREATE TABLE orders (id INT PRIMARY KEY, day DATE)");
        assertThatThrownBy(() ->
                        DrivenTask.run(DrivenTask.own(database), DrivenTask.json("{'id':1}", "{'id':1,'day':365}")))
                .hasMessageContaining("lading.source-type=FIELD=Date")
                .hasMessageNotContaining("--");
    }

    @OnBothServers
    void structsKeepNullsDigitsAndOldDates(TestDatabase database) {
        Schema schema = SchemaBuilder.struct()
                .field("id", Schema.INT32_SCHEMA)
                .field("note", SchemaBuilder.string().optional().defaultValue("default"))
                .field("fee", Decimal.builder(20).parameter("connect.decimal.precision", "40"))
                .field("day", Date.SCHEMA)
                .field("clock", Time.SCHEMA)
                .field("moment", Timestamp.SCHEMA)
                .field("raw", Schema.BYTES_SCHEMA)
                .field(
                        "tags",
                        SchemaBuilder.map(
                                Schema.STRING_SCHEMA,
                                SchemaBuilder.array(Decimal.schema(1)).build()))
                .build();
        Struct row = new Struct(schema)
                .put("id", 7)
                .put("fee", new BigDecimal("-12345678901234567890.12345678901234567890"))
                .put("day", at("1500-02-28T00:00:00Z"))
                .put("clock", at("1970-01-01T23:59:59.999Z"))
                .put("moment", at("1400-12-31T23:59:59.001Z"))
                .put("raw", ByteBuffer.wrap(new byte[] {9, -1, 0, 9}, 1, 2))
                .put("tags", Map.of("a", List.of(new BigDecimal("1.5"))));
        run(
                own(database, "lading.key=id", "lading.time-zone=Asia/Tokyo"),
                List.of(record(0, Schema.INT32_SCHEMA, 7, schema, row)));
        assertThat(database.rows("SELECT CONCAT_WS('|', id, note IS NULL, fee, day, LEFT(clock, 12), LEFT(moment, 23),"
                        + " HEX(raw), JSON_EXTRACT(tags, '$.a[0]')) FROM orders"))
                .containsExactly(List.of("7|1|-12345678901234567890.12345678901234567890|1500-02-28|23:59:59.999"
                        + "|1400-12-31 23:59:59.001|FF00|1.5"));
    }

    static java.util.Date at(String instant) {
        return java.util.Date.from(Instant.parse(instant));
    }

    @OnMariaDb
    void envelopesWithoutSchemasComeAsMaps(TestDatabase database) {
        database.execute("CREATE TABLE parcel (id INT PRIMARY KEY, cost DECIMAL(9,2))");
        List<SinkRecord> log = json(
                "{'id':1}", "{'op':'c','after':{'id':1,'fee':'B88='},'source':{'db':'depot','table':'parcel'}}",
                "{'id':2}", "{'op':'c','after':{'id':2,'fee':'/2o='},'source':{'db':'depot','table':'parcel'}}",
                "{'id':1}", "{'op':'d','before':{'id':1},'source':{'db':'depot','table':'parcel'}}");
        try (JsonConverter converter = new JsonConverter()) {
            converter.configure(Map.of("schemas.enable", "false"), false);
            log.replaceAll(old -> {
                SchemaAndValue key = converter.toConnectData("orders", (byte[]) old.key());
                SchemaAndValue value = converter.toConnectData("orders", (byte[]) old.value());
                return record(old.kafkaOffset(), key.schema(), key.value(), value.schema(), value.value());
            });
        }
        run(
                own(
                        database,
                        "lading.table=${source.table}",
                        "lading.map=cost=fee",
                        "lading.source-type=fee=Decimal:2"),
                log);
        assertThat(database.rows("SELECT * FROM parcel")).containsExactly(List.of("2", "-1.50"));
    }

    @OnMariaDb
    void stringsKeepEveryDigitAndAKeyIsNoNumber(TestDatabase database) {
        database.execute("CREATE TABLE orders (code VARCHAR(9) PRIMARY KEY, fee DECIMAL(30,20))");
        Schema text = Schema.OPTIONAL_STRING_SCHEMA;
        run(
                own(database, "lading.key=code", "lading.format=jsonl"),
                List.of(
                        record(0, text, "null", text, "{\"fee\":0.10000000000000000001}"),
                        record(1, text, "1e3", text, "{\"fee\":null}"),
                        record(2, text, "007", text, "{\"fee\":1}"),
                        record(3, text, "007", text, null)));
        assertThat(database.rows("SELECT * FROM orders ORDER BY code"))
                .containsExactly(Arrays.asList("1e3", null), List.of("null", "0.10000000000000000001"));
    }

    @OnMariaDb
    void maxwellMovesARowWhoseKeyChanged(TestDatabase database) {
        database.execute("CREATE TABLE parcel (id INT PRIMARY KEY)");
        String start = "{'database':'depot','table':'parcel',";
        run(
                own(database, "lading.format=maxwell", "lading.table=${source.table}"),
                json(
                        start + "'pk.id':7}", start + "'type':'insert','data':{'id':7}}",
                        start + "'pk.id':8}", start + "'type':'update','data':{'id':8},'old':{'id':7}}"));
        assertThat(database.value("SELECT id FROM parcel")).isEqualTo("8");
    }

    /** As a worker before Kafka 3.6 wraps a record. */
    public static final class OlderRecord extends SinkRecord {
        OlderRecord() {
            super("renamed", 0, null, null, null, bytes("{}"), 0);
        }

        public ConsumerRecord<byte[], byte[]> originalRecord() {
            return new ConsumerRecord<>("orders", 3, 41, null, null);
        }
    }

    @Test
    void anOlderWorkersRecordTellsItsOriginalOffsetToo() {
        assertThat(OriginalOffset.onOlderWorker(new OlderRecord()))
                .isEqualTo(new OriginalOffset(new TopicPartition("orders", 3), 41));
    }
}
