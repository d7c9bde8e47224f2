package io.lading.connect;

import static org.assertj.core.api.Assertions.assertThat;

import io.lading.Option;
import io.lading.testkit.OnBothServers;
import io.lading.testkit.TestDatabase;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.common.config.ConfigValue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest {
    private static final Map<String, String> STARTS = Map.of(
            "own", "lading.to=mysql://u:hush@127.0.0.1/shop",
            "debezium", "connection.url=jdbc:mysql://127.0.0.1/shop?password=hush connection.username=u",
            "confluent", "connection.url=jdbc:mysql://127.0.0.1/shop?password=hush connection.user=u");

    private static Map<String, String> settings(String start, String more) {
        return DrivenTask.settings((STARTS.get(start) + " " + more).split(" "));
    }

    private static Map<String, String> errors(Map<String, String> settings) {
        return new LadingSinkConnector()
                .validate(settings).configValues().stream()
                        .filter(value -> !value.errorMessages().isEmpty())
                        .collect(Collectors.toMap(ConfigValue::name, value -> String.join(" ", value.errorMessages())));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "own | lading.to= | Name the database",
                "own | lading.to=mysql://u:hush@127.0.0.1/shop?serverTimezone=CET | lading.time-zone",
                "own | lading.tabel=t | table",
                "own | lading.mode=sync | upsert",
                "own | lading.allow=cascade | skipped-truncate, duplicate-keys, at-least-once or lost-records",
                "own | lading.evolve=maybe | true",
                "own | lading.memory=lots | lading.memory",
                "own | lading.table=${nothing} | ${topic}",
                "own | lading.table=mysql://u:hush@127.0.0.1/shop | lading.to",
                "own | lading.source-type.1=fee=Money | Decimal:SCALE",
                "own | lading.max-rejects=5 | no option",
                "own | table=t | lading.table",
                "own | auto.create=true | connection.url",
                "debezium | connection.url=jdbc:postgresql://127.0.0.1/shop?password=hush | mysql",
                "debezium | connection.url=jdbc:mysql://127.0.0.1/shop;password=hush | holds a password",
                "own | lading.to=mysql://127.0.0.1/shop?user=u;password=hush | holds a password",
                "debezium | insert.mode=merge | upsert",
                "debezium | delete.enabled=true | primary.key.mode",
                "debezium | column.naming.strategy=com.example.Names | lading.map",
                "debezium | collection.name.format=${source.db}.${source.table} | one database",
                "debezium | use.time.zone=Mars | zone",
                "debezium | hibernate.connection.sslMode=REQUIRED | connection.url",
                "debezium | lading.mode=insert | own setting",
                "confluent | dialect.name=OracleDatabaseDialect | MySQL",
                "confluent | table.types=TABLE,VIEW | views",
                "confluent | pk.fields=a,b pk.mode=kafka | three names",
                "confluent | db.timezone=Mars | zone",
                "confluent | connection.nonsense=hush | nonsense"
            })
    void refusesByNameAndShowsNoPassword(String start, String more, String reason) {
        assertThat(errors(settings(start, more)))
                .containsOnlyKeys(more.substring(0, more.indexOf('=')))
                .allSatisfy(
                        (setting, error) -> assertThat(error).contains(reason).doesNotContain("hush", "--"));
    }

    @Test
    void noSettingsErrorOrDescriptionSpellsACommandLineFlag() {
        for (Option option : SettingNames.OPTIONS) {
            for (String value : List.of("?", "a=?", "0", "/no/such/file")) {
                try {
                    new SinkSettings(settings("own", SettingNames.of(option) + "=" + value));
                } catch (SettingsException e) {
                    assertThat(e.getMessage()).doesNotContain("--");
                }
            }
        }
        assertThat(SettingNames.definition().configKeys().values())
                .allSatisfy(key -> assertThat(key.documentation).doesNotContain("--"));
    }

    @Test
    void aValueThatLooksLikeAFlagIsQuotedAsItWasGiven() {
        assertThat(errors(settings("own", "lading.mode=--key")).get("lading.mode"))
                .contains("--key")
                .doesNotContain("lading.key");
    }

    /** What these options mean for a far server is the login's to say. */
    @ParameterizedTest
    @CsvSource({"'', ?verifyServerCertificate=false", "?useSSL=false, ?useSSL=false"})
    void aJdbcSinksUrlAsksForPlainTextOnlyInItsOwnWords(String given, String used) {
        Map<String, String> settings = settings("debezium", "connection.url=jdbc:mysql://127.0.0.1/shop" + given);

        assertThat(new JdbcSettings(new HashMap<>(settings)).url).endsWith("/shop" + used);
    }

    @Test
    void namesWhatHasNoEffectAndWhatIsSkipped() {
        assertThat(new SinkSettings(settings(
                                "debezium",
                                "batch.size=9 auto.create=true hibernate.c3p0.timeout=1 errors.tolerance=all"))
                        .notices)
                .anyMatch(notice -> notice.contains("Debezium's"))
                .anyMatch(notice -> notice.contains("deletes are skipped"))
                .anyMatch(notice -> notice.contains("unverified"))
                .contains("No effect here: auto.create, batch.size, hibernate.c3p0.timeout.");
    }

    @OnBothServers
    void aTablesNameMayHoldItsDatabase(TestDatabase database) {
        try (TestDatabase shop = database.server().newDatabase()) {
            Map<String, String> settings =
                    DrivenTask.own(database, "lading.no-create=true", "lading.table=" + shop.name() + ".t");
            database.execute("CREATE TABLE t (n INT)");
            assertThat(errors(settings)).containsOnlyKeys("lading.table");
            shop.execute("CREATE TABLE t (n INT)");
            assertThat(errors(settings)).isEmpty();
        }
    }

    @OnBothServers
    void validationLogsInAndOffersTheTables(TestDatabase database) {
        database.execute("CREATE TABLE a (n INT)", "CREATE TABLE b (n INT)", "CREATE TABLE _lading_work (n INT)");
        Map<String, String> settings = DrivenTask.own(database, "lading.evolve=", "lading.table=c");
        assertThat(errors(settings)).isEmpty();
        assertThat(new LadingSinkConnector().validate(settings).configValues())
                .filteredOn(value -> value.name().equals("lading.table"))
                .extracting(ConfigValue::recommendedValues)
                .containsExactly(List.of("a", "b"));
        assertThat(database.rows("SHOW TABLES")).hasSize(3);
        settings.put("lading.no-create", "true");
        assertThat(errors(settings)).containsOnlyKeys("lading.table");
        settings.put("lading.password", "hush");
        assertThat(errors(settings).get("lading.to")).contains("root").doesNotContain("hush");
    }
}
