package io.lading.internal.value;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lading.internal.job.ValueSettings;
import io.lading.internal.mapping.design.TableDesign;
import io.lading.internal.server.ServerFlavor;
import io.lading.internal.value.codec.Codecs;
import io.lading.internal.value.infer.ColumnInference;
import io.lading.spi.CellKind;
import io.lading.testkit.OnBothServers;
import io.lading.testkit.OnMariaDb;
import io.lading.testkit.TestDatabase;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

/** Seeded near misses of good values. */
class ValueFuzzTest {
    private static final List<String> NUMBERS = List.of(
            "12", "-0.50", "1,234.5", "1.234,5", "1.234", "1,234", "1 000", "9e18", "1.5e-7", "1e308", "NA", "yes");
    private static final List<String> DATES = List.of(
            "2024-02-29",
            "0000-01-01 00:00:00",
            "9999-12-30 23:59:59.999999",
            "2038-01-19T03:14:07+01:00",
            "13/04/2024",
            "03/04/2024 1:05 PM",
            "Jan 5, 2024");
    private static final List<String> TIMES = List.of("23:59:59", "-838:59:58.9", "9:05 am");
    private static final List<String> JSON = List.of("{\"a\":[1,-2.5e3,\"x\\u00e9\\n\"],\"b\":{}}", "[0.1,true,null]");
    private static final List<String> SHAPES = List.of(
            "POINT(1 2)",
            "MULTIPOLYGON(((0 0,1 0,1 1,0 0)))",
            "GEOMETRYCOLLECTION(MULTIPOINT((1 2)),LINESTRING(0 0,1e1 1))");
    private static final String NOISE = "0000111223456789-+.,:/ eETZ\"'\\[]{}()é\t";

    private final Random random = new Random(3);

    @OnBothServers
    void whatACodecTakesTheServerStoresWithoutAWarning(TestDatabase database) throws Exception {
        List<Map.Entry<String, List<String>>> types = List.of(
                Map.entry("int unsigned", NUMBERS),
                Map.entry("bit(9)", NUMBERS),
                Map.entry("decimal(6,2)", NUMBERS),
                Map.entry("float", NUMBERS),
                Map.entry("double", NUMBERS),
                Map.entry("year", List.of("2024", "1901", "0000")),
                Map.entry("date", DATES),
                Map.entry("datetime(3)", DATES),
                Map.entry("timestamp null", DATES),
                Map.entry("time(1)", TIMES),
                Map.entry("json", JSON),
                Map.entry("geometry", SHAPES));
        try (ValueSession session = new ValueSession(database)) {
            ValueTable table = new ValueTable(
                    session, types.stream().map(Map.Entry::getKey).toList());
            Codecs codecs = new Codecs(session, ValueSettings.DEFAULTS);
            List<Executable> checks = new ArrayList<>();
            for (int i = 0; i < types.size(); i++) {
                List<TestCell> cells = mutations(types.get(i).getValue(), 1500);
                ColumnCodec codec = codecs.of(table.column(i), TestCell.inference("c", ValueSettings.DEFAULTS, cells));
                List<byte[]> taken =
                        cells.stream().flatMap(cell -> wireOf(cell, codec)).toList();
                assertThat(taken.size()).as(types.get(i).getKey()).isBetween(20, 1450);
                checks.add(
                        () -> Assertions.assertAll(codec.column().type().sql(), () -> table.store(codec, taken, "0")));
            }
            Assertions.assertAll(checks);
        }
    }

    @OnMariaDb
    void everyValueFitsItsInferredColumnHoweverTheRowsWereSplit(TestDatabase database) throws Exception {
        ValueSettings settings = ValueSettings.DEFAULTS;
        try (ValueSession session = new ValueSession(database)) {
            Codecs codecs = new Codecs(session, settings);
            for (int round = 0; round < 30_000; round++) {
                List<TestCell> cells = mutations(List.of(NUMBERS, DATES, TIMES).get(round % 3), random.nextInt(1, 5));
                ColumnInference whole = TestCell.inference("c", settings, cells);
                Collections.shuffle(cells, random);
                int cut = random.nextInt(cells.size() + 1);
                ColumnInference merged = TestCell.inference("c", settings, cells.subList(0, cut));
                merged.merge(TestCell.inference("c", settings, cells.subList(cut, cells.size())));
                ColumnCodec codec = codecs.of(design(whole).columns().get(0), whole);

                assertThat(List.of(design(merged).columns(), merged.notes(ServerFlavor.MYSQL), merged.options()))
                        .isEqualTo(List.of(design(whole).columns(), whole.notes(ServerFlavor.MYSQL), whole.options()));
                assertThat(cells.stream().flatMap(cell -> wireOf(cell, codec)))
                        .as("%s into %s", cells, codec.column().type())
                        .hasSameSizeAs(cells);
            }
        }
    }

    @OnMariaDb
    void plainNumbersAndUtf8AreReadAsTheJdkReadsThem(TestDatabase database) throws Exception {
        try (ValueSession session = new ValueSession(database)) {
            Codecs codecs = new Codecs(session, TestValueSettings.settings("--decimal-mark=."));
            ColumnCodec decimals = codecs.of(ValueTable.priceColumn("decimal(6,2)"), null);
            ColumnCodec texts = codecs.of(ValueTable.priceColumn("text"), null);
            RandomValues values = new RandomValues(random);
            int[] edges = {
                0, 9, 10, 11, 'a', 'a', '\\', 0x7F, 0x80, 0x90, 0xA0, 0xBF, 0xC1, 0xC3, 0xE0, 0xED, 0xF0, 0xF4
            };
            for (int round = 0; round < 30_000; round++) {
                String number = values.text("-", 0, 1) + values.text("0019", 1, 6) + "." + values.text("005", 0, 4)
                        + (random.nextBoolean() ? "" : "e" + random.nextInt(-3, 4));
                BigDecimal value = new BigDecimal(number).stripTrailingZeros();
                boolean fits = value.scale() <= 2 && value.abs().compareTo(BigDecimal.valueOf(10_000)) < 0;
                assertThat(wireOf(TestCell.bare(number), decimals).map(wire -> ValueSession.canonical(decimals, wire)))
                        .as(number)
                        .isEqualTo(fits ? List.of(value.toPlainString()) : List.of());

                byte[] bytes = ("a".repeat(random.nextInt(12)) + "    ").getBytes(StandardCharsets.UTF_8);
                for (int i = random.nextInt(1, 5); i > 0; i--) {
                    bytes[bytes.length - i] = (byte) edges[random.nextInt(edges.length)];
                }
                assertThat(wireOf(new TestCell(CellKind.QUOTED, bytes), texts)
                                .map(wire -> WireBuffer.text(wire, 0, wire.length)))
                        .isEqualTo(decoded(bytes));
            }
        }
    }

    @Test
    void aNewColumnIsDoubleJustWhenThatGivesEveryDigitBack() {
        for (int round = 0; round < 30_000; round++) {
            BigDecimal value = BigDecimal.valueOf(-random.nextLong(1L << 57), random.nextInt(-3, 30))
                    .round(new MathContext(random.nextInt(15, 18)))
                    .stripTrailingZeros();
            BigDecimal back = new BigDecimal(Double.parseDouble(value.toString()))
                    .round(new MathContext(value.precision(), RoundingMode.HALF_EVEN));
            List<TestCell> cells = List.of(TestCell.bare(value.toString()), TestCell.bare("1.5e300"));

            assertThat(TestCell.inference("c", ValueSettings.DEFAULTS, cells).type(true, ServerFlavor.MARIADB))
                    .as("%s", value)
                    .isEqualTo(back.compareTo(value) == 0 ? "double" : null);
        }
    }

    @OnMariaDb
    void hugeAndDeepValuesAreRefused(TestDatabase database) throws Exception {
        List<TestCell> cells = Stream.of("9", "[", "GEOMETRYCOLLECTION(")
                .map(unit -> TestCell.bare(unit.repeat(20_000_000 / unit.length())))
                .toList();
        try (ValueSession session = new ValueSession(database)) {
            Codecs codecs = new Codecs(session, TestValueSettings.settings("--round"));
            for (String type :
                    List.of("int", "bit(8)", "decimal(9,2)", "double", "date", "time", "json", "geometry", "inet6")) {
                ColumnCodec codec = codecs.of(ValueTable.priceColumn(type), null);
                for (TestCell cell : cells) {
                    assertThatThrownBy(() -> cell.encode(codec), type).isInstanceOf(BadValueException.class);
                }
            }
        }
    }

    private static List<String> decoded(byte[] bytes) {
        try {
            return List.of(StandardCharsets.UTF_8
                    .newDecoder()
                    .decode(ByteBuffer.wrap(bytes))
                    .toString());
        } catch (CharacterCodingException e) {
            return List.of();
        }
    }

    private static TableDesign design(ColumnInference inference) {
        return TableDesign.of(List.of(inference), Map.of(), List.of(), List.of(), ServerFlavor.MARIADB);
    }

    private static Stream<byte[]> wireOf(TestCell cell, ColumnCodec codec) {
        try {
            return Stream.of(cell.encode(codec).wire());
        } catch (BadValueException e) {
            return Stream.empty();
        }
    }

    private List<TestCell> mutations(List<String> seeds, int count) {
        List<TestCell> cells = new ArrayList<>();
        while (cells.size() < count) {
            StringBuilder text = new StringBuilder(seeds.get(random.nextInt(seeds.size())));
            for (int edits = random.nextInt(3); edits > 0; edits--) {
                int at = random.nextInt(text.length() + 1);
                int noise = random.nextInt(NOISE.length());
                text.replace(at, at + random.nextInt(2), NOISE.substring(noise, noise + random.nextInt(2)));
            }
            cells.add(TestCell.bare(text.toString()));
        }
        return cells;
    }
}
