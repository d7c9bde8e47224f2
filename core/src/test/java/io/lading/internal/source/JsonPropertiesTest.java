package io.lading.internal.source;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.lading.LadingException;
import io.lading.internal.source.TestFiles.Row;
import io.lading.spi.CellKind;
import io.lading.spi.ReadSettings;
import io.lading.spi.RowReader;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.StringJoiner;
import org.junit.jupiter.api.Test;

/** Random and damaged JSON, against a plain reading of each row's characters. */
class JsonPropertiesTest {
    private static final int ROUNDS = 1500 * Integer.getInteger("soak", 1);
    private static final JsonFactory JSON = new JsonFactory();
    private static final List<String> SCALARS = List.of(
            "0",
            "-1.50",
            "1E+400",
            "true",
            "false",
            "null",
            "\"\"",
            "\"x\"",
            "\"}],\\\"\\\\\"",
            "\"é😀\"",
            "\"\\u00e9\\ud83d\\ude00\\t\"",
            "\"2024-01-05\"");
    private static final String DAMAGE = "{}[]\",:\\ \t\n\r0-.eu\0\303\251\355\377";

    @Test
    void eachLineReadsAsItDoesAlone() throws Exception {
        for (int seed = 0; seed < ROUNDS; seed++) {
            Random random = new Random(seed);
            String text = "{\"a\":1}\n" + damage(objects(random, "\n", " "), random);
            RowReader reader = open(text, "jsonl");
            List<String> expected = new ArrayList<>();
            String[] lines = text.split("\r\n?|\n", -1);
            for (int line = 0; line < lines.length; line++) {
                if (!lines[line].matches("[ \t]*")) {
                    expected.add((line + 1) + " " + plainly(lines[line]));
                }
            }
            assertThat(TestFiles.rows(reader, 1 + random.nextInt(300)))
                    .as("seed %d: %s", seed, text)
                    .map(row -> row.line() + " " + values(reader, row))
                    .isEqualTo(expected);
        }
    }

    @Test
    void anArrayReadsTheSameHoweverItIsCutAndAgainFromItsRawRows() throws Exception {
        int whole = 0;
        for (int seed = 0; seed < ROUNDS; seed++) {
            Random random = new Random(seed);
            String clean = "[{\"a\":1},\n" + objects(random, ",\n", "\r\n  ") + "]";
            String text = seed % 2 == 0 ? clean : damage(clean, random);
            RowReader reader;
            try {
                reader = open(text, "json");
            } catch (LadingException e) {
                assertThat(text).as(e.getMessage()).isNotEqualTo(clean);
                continue;
            }
            whole++;
            List<Row> rows = TestFiles.rows(reader, 1 << 16);
            assertThat(TestFiles.rows(reader, 1 + random.nextInt(40))).as(text).isEqualTo(rows);
            for (Row row : rows) {
                assertThat(row.raw()).doesNotContain("\n", "\r");
                assertThat(values(reader, row).replaceAll("\\s", " "))
                        .as("seed %d: %s", seed, text)
                        .isEqualTo(plainly(row.raw()).replaceAll("\\s", " "));
            }
            if (text.equals(clean)) {
                assertThat(rows).hasSize(7).allMatch(row -> row.fault() == null);
            }
        }
        assertThat(whole).isGreaterThan(ROUNDS * 2 / 3);
    }

    private static RowReader open(String bytes, String format) {
        ReadSettings settings = ReadSettings.builder().format(format).build();
        return TestFiles.open(TestFiles.file("t", bytes.getBytes(ISO_8859_1)), settings, List.of());
    }

    /** Six objects, with one character for each byte. */
    private static String objects(Random random, String between, String space) {
        StringJoiner text = new StringJoiner(between);
        for (int i = 0; i < 6; i++) {
            text.add(object(random, space, 0));
        }
        return new String(text.toString().getBytes(UTF_8), ISO_8859_1);
    }

    private static String object(Random random, String space, int depth) {
        StringJoiner members = new StringJoiner(",", "{", "}");
        for (String key : List.of("a", "bé", "c\\\"", "")) {
            if (random.nextBoolean()) {
                String gap = random.nextBoolean() ? space : "";
                members.add(gap + '"' + key + "\":" + gap + value(random, space, depth) + gap);
            }
        }
        return members.toString();
    }

    private static String value(Random random, String space, int depth) {
        return switch (depth < 2 ? random.nextInt(8) : 2) {
            case 0 -> object(random, space, depth + 1);
            case 1 -> "[" + value(random, space, depth + 1) + "," + space + value(random, space, depth + 1) + "]";
            default -> SCALARS.get(random.nextInt(SCALARS.size()));
        };
    }

    private static String damage(String text, Random random) {
        StringBuilder damaged = new StringBuilder(text);
        for (int edits = random.nextInt(5); edits > 0; edits--) {
            int at = random.nextInt(damaged.length());
            String put = random.nextBoolean() ? "" : String.valueOf(DAMAGE.charAt(random.nextInt(DAMAGE.length())));
            damaged.replace(at, at + random.nextInt(3), put);
        }
        return damaged.toString();
    }

    private static String values(RowReader reader, Row row) {
        Map<String, String> values = new HashMap<>();
        for (int field = 0; field < row.cells().size(); field++) {
            if (row.kinds().get(field) != CellKind.ABSENT) {
                values.put(reader.header().get(field), row.cells().get(field));
            }
        }
        return row.fault() == null ? spell(values) : "bad";
    }

    private static String spell(Map<String, String> values) {
        return values.entrySet().stream()
                .sorted(Map.Entry.comparingByKey())
                .toList()
                .toString();
    }

    private static String plainly(String bytes) {
        Map<String, String> values = new HashMap<>();
        try {
            String text = UTF_8.newDecoder()
                    .decode(ByteBuffer.wrap(bytes.getBytes(ISO_8859_1)))
                    .toString();
            try (JsonParser parser = JSON.createParser(text)) {
                if (parser.nextToken() != JsonToken.START_OBJECT) {
                    return "bad";
                }
                for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
                    String value = nextValue(parser, text);
                    if (values.put(key, value) != null || !UTF_8.newEncoder().canEncode(value)) {
                        return "bad";
                    }
                }
                return parser.nextToken() == null ? spell(values) : "bad";
            }
        } catch (IOException e) {
            return "bad";
        }
    }

    private static String nextValue(JsonParser parser, String text) throws IOException {
        JsonToken token = parser.nextToken();
        if (!token.isStructStart()) {
            return token == JsonToken.VALUE_NULL ? "" : parser.getText();
        }
        int start = (int) parser.currentLocation().getCharOffset() - 1;
        parser.skipChildren();
        return text.substring(start, (int) parser.currentLocation().getCharOffset());
    }
}
