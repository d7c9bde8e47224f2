package io.lading.internal.stream.event;

import static io.lading.harness.EventJson.insert;
import static io.lading.harness.EventJson.lines;
import static io.lading.harness.LadingRunner.rows;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.lading.harness.EventJson;
import io.lading.harness.LadingRunner;
import io.lading.harness.LadingRunner.Result;
import io.lading.testkit.OnBothServers;
import io.lading.testkit.OnMariaDb;
import io.lading.testkit.ServerKind;
import io.lading.testkit.TestDatabase;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;

/** What each value of an event becomes in its column. */
class EventValuesTest {
    @TempDir
    Path folder;

    /** A line of {@code logical-types.txt}. */
    private record Case(String field, List<String> parts) {
        String schema() {
            String name = parts.get(1).startsWith("connect.")
                    ? parts.get(1).replace("connect.", "org.apache.kafka.connect.data.")
                    : "io.debezium." + parts.get(1);
            return "{`field`:`" + field + "`,`type`:`" + parts.get(0) + "`,`parameters`:{" + parts.get(2) + "}"
                    + (parts.get(1).isEmpty() ? "}" : ",`name`:`" + name + "`}");
        }

        String sourceType() {
            return parts.get(4);
        }

        String columnType() {
            return parts.get(5);
        }

        String read() {
            return columnType().matches("longblob|geometry|point")
                    ? "HEX(" + field + ")"
                    : "CAST(" + field + (columnType().startsWith("bit") ? " + 0" : "") + " AS CHAR)";
        }
    }

    private static List<Case> cases() throws IOException {
        try (InputStream in = EventValuesTest.class.getResourceAsStream("logical-types.txt")) {
            List<Case> cases = new ArrayList<>();
            new String(in.readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> !line.startsWith("#"))
                    .forEach(line -> cases.add(new Case(
                            "c" + cases.size(),
                            Stream.of(line.split("\\|")).map(String::strip).toList())));
            return cases;
        }
    }

    private static String row(List<Case> cases) {
        return cases.stream()
                .map(one -> "`" + one.field() + "`:" + one.parts().get(3))
                .collect(Collectors.joining(",", "{`id`:1,", "}"));
    }

    private static void assertStored(TestDatabase database, List<Case> cases) {
        List<String> values = database.rows(
                        cases.stream().map(Case::read).collect(Collectors.joining(",", "SELECT ", " FROM t")))
                .get(0);
        List<List<String>> columns = database.rows("SHOW COLUMNS FROM t");
        for (int index = 0; index < cases.size(); index++) {
            Case one = cases.get(index);
            assertThat(values.get(index)).as("%s", one).isEqualTo(one.parts().get(6));
            boolean alias = one.columnType().equals("json") && database.server().kind() == ServerKind.MARIADB;
            assertThat(columns.get(index + 1).get(1).replaceFirst("(int|year)\\(\\d+\\)", "$1"))
                    .as("%s", one)
                    .isEqualTo(alias ? "longtext" : one.columnType());
        }
    }

    @OnBothServers
    void everyLogicalTypeGetsItsColumnAndOnlyInstantsAreShifted(TestDatabase database) throws IOException {
        List<Case> cases = cases();
        String fields = cases.stream().map(Case::schema).collect(Collectors.joining(","));
        LadingRunner.on(database, folder)
                .streamText(
                        "debezium",
                        List.of(EventJson.typed(fields, row(cases))),
                        "--key",
                        "id",
                        "--time-zone",
                        "Europe/Berlin")
                .exits(0);
        assertStored(database, cases);
    }

    @OnBothServers
    void aStatedTypeStandsInForTheSchema(TestDatabase database) throws IOException {
        List<Case> cases =
                cases().stream().filter(one -> !one.sourceType().isEmpty()).toList();
        List<String> options = new ArrayList<>(List.of("--key", "id", "--time-zone", "Europe/Berlin"));
        cases.forEach(one -> options.addAll(List.of("--source-type", "t." + one.field() + "=" + one.sourceType())));
        LadingRunner.on(database, folder)
                .streamText("debezium", List.of(insert(row(cases))), options.toArray(String[]::new))
                .exits(0);
        assertStored(database, cases);
    }

    @OnBothServers
    void whatOnlyASchemaCouldTellIsRefusedWithItsOption(TestDatabase database) {
        database.execute("CREATE TABLE t (id INT PRIMARY KEY, fee DECIMAL(9,2), day DATE, at DATETIME, span TIME,"
                + " raw BLOB, bits BIT(16), big BIGINT UNSIGNED, place POINT)");
        Map<String, String> remedyByCell = new LinkedHashMap<>();
        remedyByCell.put("`fee`:`1234`", "Decimal:SCALE");
        remedyByCell.put("`fee`:`B88=`", "Decimal:SCALE");
        remedyByCell.put("`day`:20240301", "=Date");
        remedyByCell.put("`at`:1709294400000", "MicroTimestamp");
        remedyByCell.put("`at`:`2024-03-01T12:00:00Z`", "IsoTimestamp");
        remedyByCell.put("`span`:120000", "MicroTime");
        remedyByCell.put("`raw`:`cafe`", "--binary");
        remedyByCell.put("`bits`:`AQI=`", "=Bits");
        remedyByCell.put("`big`:-1", "uint64");
        List<String> events = new ArrayList<>();
        remedyByCell.keySet().forEach(cell -> events.add(insert("{`id`:1," + cell + "}")));
        events.add(insert("{`id`:2,`fee`:`19.99`,`day`:`2024-03-01Z`,`place`:{`wkb`:`AQEAAAAAAAAAAAAkQAAAAAAAADRA`}}"));
        events.add(insert("{`id`:3,`fee`:{`scale`:1,`value`:`Bw==`}}"));
        LadingRunner lading = LadingRunner.on(database, folder);
        Result result = lading.streamText("debezium", events, "--max-rejects", "all", "--time-zone", "+01:00")
                .exits(0);
        assertThat(result.rejects())
                .zipSatisfy(
                        List.copyOf(remedyByCell.values()),
                        (reject, remedy) ->
                                assertThat((String) reject.get("remedy")).contains(remedy));

        lading.streamText(
                        "debezium",
                        List.of(insert("{`id`:4,`fee`:`1234`,`day`:19783,`raw`:`cafe`}")),
                        "--source-type",
                        "fee=string",
                        "--convert",
                        "day=epoch:days",
                        "--binary",
                        "hex")
                .exits(0);
        assertThat(rows(database, "SELECT id, fee, day, HEX(raw), ST_AsText(place) FROM t ORDER BY id"))
                .containsExactly(
                        "2|19.99|2024-03-01|null|POINT(10 20)",
                        "3|0.70|null|null|null",
                        "4|1234.00|2024-03-01|CAFE|null");
    }

    @OnMariaDb
    void nullStaysNullDespiteADefaultAndNestedValuesAreSpelledOut(TestDatabase database) {
        String fields = "{`field`:`v`,`type`:`int32`,`default`:7},{`field`:`days`,`type`:`array`,`items`:"
                + "{`type`:`int32`,`name`:`io.debezium.time.Date`}},{`field`:`at`,`type`:`int64`,`name`:`io.debezium.time.MicroTimestamp`}";
        List<String> events =
                List.of(EventJson.typed(fields, "{`id`:1,`v`:null,`days`:[19783,null],`at`:9223372036825200000}"));
        LadingRunner lading = LadingRunner.on(database, folder);
        assertThat(lading.streamText("debezium", events, "--key", "id")
                        .exits(1)
                        .rejects()
                        .get(0))
                .containsEntry("value", "infinity");
        lading.streamText("debezium", events, "--convert", "at=null-if:infinity")
                .exits(0);
        assertThat(rows(database, "SELECT * FROM t")).containsExactly("1|null|[\"2024-03-01\",null]|null");
    }

    @OnBothServers
    void maxwellsValuesAreReadByTheirColumns(TestDatabase database) {
        database.execute(
                "CREATE TABLE t (id INT PRIMARY KEY, fee DECIMAL(30,10), raw BLOB, bits BIT(12), tags SET('a','b'),"
                        + " doc JSON, word JSON, place POINT, wall DATETIME, seen TIMESTAMP NULL, code BINARY(3))");
        LadingRunner.on(database, folder)
                .streamText(
                        "maxwell",
                        lines(
                                "{`database`:`d`,`table`:`t`,`type`:`insert`,`data`:{`id`:1,"
                                        + "`fee`:12345678901234567890.0123456789,`raw`:`AP8=`,`bits`:513,`tags`:[`b`,`a`],`doc`:{`k`: 1},`word`:`12`,"
                                        + "`place`:`POINT (10 20)`,`wall`:`2024-03-01 12:00:00`,`seen`:`2024-03-01 12:00:00`,`code`:`AQ==`}}"),
                        "--time-zone",
                        "Europe/Berlin",
                        "--source-type",
                        "code=binary:3")
                .exits(0);
        assertThat(rows(
                        database,
                        "SELECT fee, HEX(raw), bits + 0, tags, doc, word, ST_AsText(place), CAST(wall AS CHAR),"
                                + " UNIX_TIMESTAMP(seen), HEX(code) FROM t"))
                .containsExactly(
                        "12345678901234567890.0123456789|00FF|513|a,b|{\"k\": 1}|\"12\"|POINT(10 20)|2024-03-01 12:00:00|1709294400|010000");
    }

    @OnBothServers
    void canalsValuesAreReadByTheirSourceTypes(TestDatabase database) {
        String point = "\\u0000".repeat(4) + "\\u0001\\u0001" + "\\u0000".repeat(9) + "$@" + "\\u0000".repeat(6) + "4@";
        LadingRunner.on(database, folder)
                .streamText(
                        "canal",
                        lines(
                                "{`database`:`d`,`table`:`t`,`type`:`INSERT`,`pkNames`:[`id`],`mysqlType`:{`id`:`bigint(20) unsigned`,"
                                        + "`fee`:`DECIMAL(9, 3)`,`size`:`enum('2','1')`,`tags`:`set('a','b','c')`,`raw`:`blob`,`code`:`binary(3)`,`bits`:`bit(4)`,"
                                        + "`seen`:`timestamp`,`place`:`point`,`name`:`varchar(9)`},`data`:[{`id`:`18446744073709551615`,`fee`:`1.234`,`size`:`2`,"
                                        + "`tags`:`5`,`raw`:`\\u0000ÿ`,`code`:`A`,`bits`:`10`,`seen`:`2024-03-01 13:00:00`,`place`:`"
                                        + point + "`,`name`:`ÿ`}]}"),
                        "--time-zone",
                        "Europe/Berlin")
                .exits(0);
        assertThat(
                        rows(
                                database,
                                "SELECT id, fee, size, tags, HEX(raw), HEX(code), bits + 0, UNIX_TIMESTAMP(seen), ST_AsText(place), name FROM t"))
                .containsExactly("18446744073709551615|1.234|1|a,c|00FF|410000|10|1709294400|POINT(10 20)|ÿ");
    }
}
