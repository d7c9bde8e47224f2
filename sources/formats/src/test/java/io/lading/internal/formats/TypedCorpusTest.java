package io.lading.internal.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.TextNode;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import io.lading.harness.LadingRunner;
import io.lading.testkit.Checkout;
import io.lading.testkit.OnMariaDb;
import io.lading.testkit.TestDatabase;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/** Loads public Parquet, Avro, ORC and xlsx files with no option, and compares with what their sources publish. */
class TypedCorpusTest {
    private static final Path CORPUS = Checkout.path(System.getenv().getOrDefault("LADING_CORPUS", "../shared/corpus"));
    private static final ObjectMapper JSON =
            new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);

    /** Its decimals declare no scale, and the tool that printed them cut each to six places. Lading keeps them all. */
    private static final String CUT_WHEN_PUBLISHED = "orc/orc-file-11-format.orc";

    @TempDir
    Path folder;

    @OnMariaDb
    void everyFileLoadsWithItsRowsColumnsAndValues(TestDatabase database) throws IOException {
        assumeTrue(Files.isDirectory(CORPUS), "No corpus at " + CORPUS + "; set LADING_CORPUS.");
        List<Executable> checks = new ArrayList<>();
        for (JsonNode entry :
                JSON.readTree(CORPUS.resolve("manifest.json").toFile()).findParents("format")) {
            String table = "t" + checks.size();
            if (TypedFiles.FORMATS.contains(entry.get("format").asText())) {
                checks.add(() -> check(database, table, entry));
            }
        }
        assertThat(checks).isNotEmpty();
        assertAll(checks);
    }

    private void check(TestDatabase database, String table, JsonNode entry) throws IOException {
        String file = entry.get("file").asText();
        LadingRunner.on(database, folder)
                .load(CORPUS.resolve(file).toString(), "--table", table)
                .exits(0);

        List<List<String>> columns = database.rows("SHOW COLUMNS FROM " + table);
        List<List<String>> rows = database.rows(columns.stream()
                .map(column ->
                        String.format(column.get(1).contains("binary") ? "HEX(`%s`)" : "CONCAT(`%s`)", column.get(0)))
                .collect(Collectors.joining(",", "SELECT ", " FROM " + table)));
        assertThat(columns).as(file).hasSize(entry.get("columns").asInt());
        assertThat(rows).as(file).hasSize(entry.get("rows").asInt());
        if (!entry.has("expected")) {
            return;
        }
        List<String> stored = new ArrayList<>();
        List<String> published = new ArrayList<>();
        List<List<JsonNode>> expected =
                expectedRows(CORPUS.resolve(entry.get("expected").asText()));
        for (int row = 0; row < rows.size(); row++) {
            List<String> got = new ArrayList<>();
            List<String> wanted = new ArrayList<>();
            for (int i = 0; i < columns.size(); i++) {
                String type = columns.get(i).get(1);
                String value = rows.get(row).get(i);
                if (value != null && file.equals(CUT_WHEN_PUBLISHED) && type.startsWith("decimal")) {
                    value = new BigDecimal(value).setScale(6, RoundingMode.DOWN).toString();
                }
                got.add(
                        value == null
                                ? null
                                : type.equals("longtext") ? nested(JSON.readTree(value)) : plain(value, type));
                wanted.add(published(expected.get(row).get(i), type));
            }
            stored.add(got.toString());
            published.add(wanted.toString());
        }
        stored.sort(null);
        published.sort(null);
        for (int row = 0; row < stored.size(); row++) {
            assertThat(stored.get(row)).as(file).isEqualTo(published.get(row));
        }
    }

    private static List<List<JsonNode>> expectedRows(Path file) throws IOException {
        List<List<JsonNode>> rows = new ArrayList<>();
        try (InputStream stored = Files.newInputStream(file);
                InputStream stream = file.toString().endsWith(".gz") ? new GZIPInputStream(stored) : stored) {
            if (!file.toString().endsWith(".csv")) {
                JSON.readerFor(JsonNode.class)
                        .<JsonNode>readValues(stream)
                        .forEachRemaining(row -> rows.add(row.valueStream().toList()));
                return rows;
            }
            for (CsvRecord line : CsvReader.builder().ofNamedCsvRecord(stream)) {
                rows.add(line.getFields().stream()
                        .<JsonNode>map(field -> field.isEmpty() ? JSON.nullNode() : new TextNode(field))
                        .toList());
            }
        }
        return rows;
    }

    private static String published(JsonNode value, String type) {
        if (value.isNull()) {
            return null;
        } else if (type.contains("binary")) {
            return value.valueStream()
                    .map(each -> String.format("%02X", each.asInt()))
                    .collect(Collectors.joining());
        } else if (value.isContainerNode()) {
            return nested(value);
        }
        return plain(value.isBoolean() ? value.asBoolean() ? "1" : "0" : value.asText(), type);
    }

    /** One spelling for a number, and for a timestamp whether it is stored as one or as text. */
    private static String plain(String value, String type) {
        if (type.matches("(float|double|decimal).*")) {
            return new BigDecimal(value).stripTrailingZeros().toPlainString();
        }
        return value.matches("\\d{4}-\\d\\d-\\d\\d[ T].*")
                ? value.replace('T', ' ').replaceAll("\\.0*$|(\\.\\d*[1-9])0*$", "$1")
                : value;
    }

    /** ORC's tools print a map as a list of keys and values, and so an empty one as an empty list. */
    private static String nested(JsonNode value) {
        List<String> items = new ArrayList<>();
        for (Map.Entry<String, JsonNode> member : value.properties()) {
            items.add(member.getKey() + "=" + nested(member.getValue()));
        }
        if (value.isArray()) {
            value.forEach(item -> items.add(
                    item.has("key") ? item.get("key").asText() + "=" + nested(item.get("value")) : nested(item)));
        }
        return value.isContainerNode() ? items.toString() : value.toString();
    }
}
