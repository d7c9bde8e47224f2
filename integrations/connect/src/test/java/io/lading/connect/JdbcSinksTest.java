package io.lading.connect;

import static io.lading.connect.DrivenTask.json;
import static io.lading.connect.DrivenTask.record;
import static io.lading.connect.DrivenTask.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lading.testkit.OnMariaDb;
import io.lading.testkit.TestDatabase;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.data.Timestamp;
import org.apache.kafka.connect.sink.SinkRecord;

/** The settings of Debezium's and Confluent's sinks mean what they meant there. */
class JdbcSinksTest {
    private static final String TABLE = "CREATE TABLE orders (id INT PRIMARY KEY, a TEXT, b TEXT)";

    private static Map<String, String> sink(String userSetting, TestDatabase database, String... more) {
        Map<String, String> settings = DrivenTask.settings(more);
        settings.put(
                "connection.url",
                "jdbc:mysql://127.0.0.1:" + database.server().port() + "/" + database.name() + "?autoReconnect=true");
        settings.put(userSetting, "root");
        return settings;
    }

    private static Map<String, String> debezium(TestDatabase database, String... more) {
        return sink("connection.username", database, more);
    }

    private static Map<String, String> confluent(TestDatabase database, String... more) {
        return sink("connection.user", database, more);
    }

    private static List<String> rows(TestDatabase database, String columns, String table) {
        return database.rows("SELECT CONCAT_WS('|', " + columns + ") FROM " + table + " ORDER BY 1").stream()
                .map(row -> row.get(0))
                .toList();
    }

    private static List<SinkRecord> in(String topic, List<SinkRecord> log) {
        return log.stream()
                .map(old -> old.newRecord(
                        topic, 0, old.keySchema(), old.key(), old.valueSchema(), old.value(), old.timestamp()))
                .toList();
    }

    private static List<SinkRecord> twoInsertsAndADelete() {
        return json(
                "{'id':1}", "{'op':'c','after':{'id':1,'a':'x','b':'y'}}",
                "{'id':2}", "{'op':'c','after':{'id':2,'a':'x','b':'y'}}",
                "{'id':1}", "{'op':'d','before':{'id':1}}",
                "{'id':1}", null);
    }

    @OnMariaDb
    void byDefaultNothingIsCreatedDeletedOrOverwritten(TestDatabase database) {
        List<SinkRecord> log = twoInsertsAndADelete();
        assertThatThrownBy(() -> run(debezium(database), log)).hasMessageContaining("There is no table orders");
        database.execute(TABLE);
        run(debezium(database), log);
        assertThat(rows(database, "id", "orders")).containsExactly("1", "2");
        DrivenTask.append(log, "{'id':2}", "{'op':'u','after':{'id':2,'a':'z'}}");
        assertThatThrownBy(() -> run(debezium(database), log)).hasMessageContaining("offset 4");
    }

    @OnMariaDb
    void insertModeDeletesIfAskedAndLeavesFieldsOutByTopic(TestDatabase database) {
        database.execute(TABLE.replace("orders", "copy_eu_orders"));
        run(
                debezium(
                        database,
                        "primary.key.mode=record_key",
                        "delete.enabled=true",
                        "collection.name.format=copy_${topic}",
                        "field.exclude.list=id, eu.orders:a, other:b"),
                in("eu.orders", twoInsertsAndADelete()));
        assertThat(rows(database, "id, a, b", "copy_eu_orders")).containsExactly("2|y");
    }

    @OnMariaDb
    void insertModeGivesANewTableTheRecordsKey(TestDatabase database) {
        run(
                debezium(database, "primary.key.mode=record_key", "delete.enabled=true", "schema.evolution=basic"),
                twoInsertsAndADelete());
        assertThat(database.rows("SELECT * FROM orders")).containsExactly(List.of("2", "x", "y"));
    }

    @OnMariaDb
    void updateModeAddsNoRowAndATruncateCanBeAskedFor(TestDatabase database) {
        database.execute(TABLE, "INSERT INTO orders VALUES (2, 'old', 'old')");
        List<SinkRecord> log = twoInsertsAndADelete();
        Map<String, String> settings = debezium(
                database,
                "insert.mode=UPDATE",
                "primary.key.mode=record_value",
                "primary.key.fields=id",
                "field.include.list=b",
                "truncate.enabled=true");
        run(settings, log);
        assertThat(rows(database, "id, a, b", "orders")).containsExactly("2|old|y");
        DrivenTask.append(log, null, "{'op':'t','source':{'connector':'mysql','table':'orders'}}");
        run(settings, log);
        assertThat(rows(database, "id", "orders")).isEmpty();
    }

    @OnMariaDb
    void aKeyCanComeFromHeaders(TestDatabase database) {
        List<SinkRecord> log = json("no key", "{'a':'x'}", "no key", "{'a':'y'}");
        log.forEach(record -> record.headers().addInt("id", 5).addString("trace", "t"));
        run(
                debezium(
                        database,
                        "insert.mode=upsert",
                        "primary.key.mode=record_header",
                        "primary.key.fields=id",
                        "schema.evolution=basic"),
                log);
        assertThat(database.rows("SELECT id, a FROM orders")).containsExactly(List.of("5", "y"));
    }

    @OnMariaDb
    void aKeyCanBeTheRecordsOffset(TestDatabase database) {
        run(
                confluent(database, "pk.mode=kafka", "pk.fields=t,p,o", "auto.create=true"),
                json("{'id':1}", "{'a':'x'}", "{'id':1}", "{'a':'y'}"));
        assertThat(rows(database, "t, p, o, a", "orders")).containsExactly("orders|0|0|x", "orders|0|1|y");
        assertThat(database.rows("SHOW CREATE TABLE orders").get(0).get(1)).contains("PRIMARY KEY (`t`,`p`,`o`)");
    }

    @OnMariaDb
    void theRecordsKeyOverrulesItsValue(TestDatabase database) {
        database.execute(TABLE);
        run(
                confluent(
                        database, "insert.mode=upsert", "pk.mode=record_key", "pk.fields=id", "fields.whitelist=id,a"),
                json("3", "{'id':99,'a':'x','b':'y'}"));
        assertThat(rows(database, "id, a, b", "orders")).containsExactly("3|x");
    }

    @OnMariaDb
    void aRowThatIsMarkedDeletedKeepsItsMarkOrIsDeleted(TestDatabase database) {
        List<SinkRecord> log = json(
                "{'id':1}", "{'id':1,'__deleted':'false'}",
                "{'id':2}", "{'id':2,'__deleted':'false'}",
                "{'id':1}", "{'id':1,'__deleted':'true'}");
        Map<String, String> settings =
                confluent(database, "insert.mode=upsert", "pk.mode=record_key", "auto.create=true");
        run(settings, log);
        assertThat(rows(database, "id, __deleted IN ('true', '1')", "orders")).containsExactly("1|1", "2|0");
        settings.putAll(Map.of("name", "second", "table.name.format", "mirror", "delete.enabled", "true"));
        run(settings, log);
        assertThat(database.rows("SELECT * FROM mirror")).containsExactly(List.of("2"));
    }

    @OnMariaDb
    void confluentsDotsSetTheDatabaseApart(TestDatabase database) {
        database.execute(TABLE);
        run(confluent(database), in(database.name() + ".orders", json(null, "{'id':1}")));
        run(
                confluent(database, "name=2", "table.name.format=" + database.name() + ".${topic}"),
                json(null, "{'id':2}"));
        assertThat(rows(database, "id", "orders")).containsExactly("1", "2");
        assertThatThrownBy(() -> run(confluent(database, "name=3"), in("eu.orders", json(null, "{'id':3}"))))
                .hasMessageContainingAll("table.name.format", "eu.orders");
    }

    @OnMariaDb
    void confluentsZoneTimestampFieldsAndDefaultsHold(TestDatabase database) {
        database.execute("CREATE TABLE orders (made DATETIME, seen DATETIME(6), note TEXT)");
        Schema schema = SchemaBuilder.struct()
                .field("made", Timestamp.SCHEMA)
                .field("seen", Schema.INT64_SCHEMA)
                .field("note", SchemaBuilder.string().optional().defaultValue("default"))
                .build();
        Struct row = new Struct(schema)
                .put("made", RecordsTest.at("2024-03-01T12:00:00Z"))
                .put("seen", 1_000_001L);
        List<SinkRecord> log = List.of(record(0, null, null, schema, row));
        run(confluent(database, "timestamp.fields.list=seen"), log);
        run(
                confluent(
                        database,
                        "name=2",
                        "timestamp.fields.list=seen",
                        "db.timezone=Asia/Tokyo",
                        "replace.null.with.default=true"),
                log);
        assertThat(rows(database, "made, seen, note", "orders"))
                .containsExactly(
                        "2024-03-01 12:00:00|1970-01-01 00:00:01.000001",
                        "2024-03-01 21:00:00|1970-01-01 09:00:01.000001|default");
    }
}
