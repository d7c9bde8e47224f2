package io.lading.internal.source;

import static io.lading.internal.source.TestFiles.open;
import static io.lading.internal.source.TestFiles.rows;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.lading.internal.job.ReplanException;
import io.lading.internal.source.TestFiles.Row;
import io.lading.spi.CellKind;
import io.lading.spi.InputFile;
import io.lading.spi.ReadSettings;
import io.lading.spi.RowReader;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Texts have ' for ". A row is spelled as its line, a colon, and its cells with "/" between or "!" for a fault. */
class JsonTest {
    static List<Arguments> framings() {
        return List.of(
                arguments("{'a':1}\n{'b':2,'a':3}", "1:1/ 2:3/2"),
                arguments("\ufeff\r\n {'a':1} \r\n\r\n{'a':2}\r{'a':3}\r\n", "2:1 4:2 5:3"),
                arguments("[{'a':1},{'a':'],{'}]", "1:1 1:],{"),
                arguments("[\n {\n  'a': 1\n },\n {\n  'a': 2\n },\n]\n[{'a':3}]", "2:1 5:2 9:3"),
                arguments("{\n 'a': 1\n}\n{\n 'a': [\n{}]\n}\n", "1:1 4:[\n{}]"),
                arguments("{'a':1}{'a':2} {'a':3}", "1:1 1:2 1:3"),
                arguments("{'a':1},\n{'a':2}\n", "1:1 2:2"),
                arguments("[]", ""),
                arguments("{'a':1}\n{'a':\n{'a':3}\n{'a':'x\n{'a':5}}\n[6]\n{'a':7}\n", "1:1 2:! 3:3 4:! 5:! 6:! 7:7"),
                arguments("{'a':\n{'a':2}\n{'a':3}\n", "1:! 2:2 3:3"),
                arguments("{'a':1}\n{'z':1,}\n{'a':2}{'a':3}\n{}\n{'a':", "1:1 2:! 3:! 4: 5:!"),
                arguments("[{'a':1},2,[{'a':3}],'x',{'a':01},{'a':6}]", "1:1 1:! 1:! 1:! 1:! 1:6"),
                arguments("[\n {'a':1,\n {'a':2},\n {'a':'x},\n {'a':4}\n]", "2:! 3:2 4:! 5:4"),
                arguments("{\n 'a': 1\n{\n 'a': 2\n}\n{\n 'a': 3\n", "1:! 3:2 6:!"));
    }

    @ParameterizedTest
    @MethodSource("framings")
    void findsEachRowAndItsLine(String text, String expected) throws Exception {
        RowReader reader = open("t.json", text.replace('\'', '"'), null);
        for (int batchBytes : List.of(1, 2, 3, 7, 4096)) {
            assertThat(rows(reader, batchBytes).stream()
                            .map(row -> row.line() + ":" + (row.fault() == null ? String.join("/", row.cells()) : "!"))
                            .collect(joining(" ")))
                    .isEqualTo(expected);
        }
    }

    @Test
    void keepsEachValueAsWritten() throws Exception {
        String text = "{'n':-12345678901234567890.10e+2,'s':'123','u':'\\u00e9\\n\\ud83d\\ude00\\'','d':'2024-01-05',"
                + "'t':'2024-01-05T10:30:00Z','c':'2024-01-05-A7','b':false,'z':null,'j':{ 'x': [1.0, 1e400] }}";
        Row row = rows(open("t", text.replace('\'', '"'), null), 64).get(0);
        assertThat(row.cells())
                .containsExactly(
                        "-12345678901234567890.10e+2",
                        "123",
                        "é\n😀\"",
                        "2024-01-05",
                        "2024-01-05T10:30:00Z",
                        "2024-01-05-A7",
                        "false",
                        "",
                        "{ \"x\": [1.0, 1e400] }");
        assertThat(row.kinds()).hasToString("[NUMBER, STRING, STRING, QUOTED, QUOTED, STRING, BOOLEAN, NULL, JSON]");
    }

    static List<Arguments> badRows() {
        return List.of(
                arguments("{'a':1,'\\u0061':null}", "key \"a\" twice"),
                arguments("{'new':1,'new':2}", "key \"new\" twice"),
                arguments("{'a':'\351'}", "UTF-8"),
                arguments("{'a':['\300\257']}", "UTF-8"),
                arguments("{'a':'\\ud83d'}", "surrogate"),
                arguments("{'a':NaN}", "'NaN'."),
                arguments("{'a':'x", "ends before"),
                arguments("12", "no JSON object"),
                arguments("{'a':" + "[".repeat(100_000) + "}", "500 levels"),
                arguments(
                        IntStream.range(0, 5000).mapToObj(i -> "'k" + i + "':1").collect(joining(",", "{", "}")),
                        "4096"));
    }

    @ParameterizedTest
    @MethodSource("badRows")
    void aBadRowCostsOnlyItself(String bad, String reason) throws Exception {
        byte[] text = ("{'a':1}\n" + bad + "\n{'a':3}\n").replace('\'', '"').getBytes(ISO_8859_1);
        RowReader reader = TestFiles.open(TestFiles.file("t", text), ReadSettings.DETECT, List.of());
        List<Row> rows = rows(reader, 4096);
        assertThat(reader.header()).containsExactly("a");
        assertThat(rows).extracting(Row::cells).containsExactly(List.of("1"), List.of(), List.of("3"));
        assertThat(rows.get(1).fault()).contains(reason);
        assertThat(rows.get(1).raw()).isEqualTo(bad.replace('\'', '"'));
    }

    @Test
    void aLateKeyCallsForTheCompleteSource() throws Exception {
        RowReader reader = open("t", "{\"a\":1}\n".repeat(100_000) + "{\"b\":2}\n", null);
        assertThat(reader.header()).containsExactly("a");
        assertThatThrownBy(() -> rows(reader, 4096)).isInstanceOf(ReplanException.class);
        RowReader complete = reader.complete();
        assertThat(complete.header()).containsExactly("a", "b");
        assertThat(rows(complete, 4096).get(100_000).kinds()).containsExactly(CellKind.ABSENT, CellKind.NUMBER);
        assertThat(reader.complete()).isSameAs(complete).isSameAs(complete.complete());
    }

    @Test
    void keysThatDifferOnlyInCaseAreOneFieldUnlessARowHoldsBoth() throws Exception {
        String text = "{'Id':1,'t':2}\n" + "{'id':3,'T':4}\n".repeat(50_000) + "{'ID':5,'t':6,'T':7}\n";
        RowReader reader = open("t", text.replace('\'', '"'), null);
        assertThat(reader.header()).containsExactly("Id", "t", "T");
        assertThatThrownBy(() -> rows(reader, 4096)).isInstanceOf(ReplanException.class);

        List<Row> rows = rows(reader.complete(), 4096);

        assertThat(List.of(rows.get(0), rows.get(1), rows.get(50_001)))
                .extracting(Row::cells)
                .hasToString("[[1, 2, ], [3, , 4], [5, 6, 7]]");
        assertThat(TestFiles.notes(reader.complete()))
                .hasSize(2)
                .contains("Read the key \"ID\" as \"Id\", since they differ only in case.");
    }

    @Test
    void tellsJsonFromTextThatHoldsIt() {
        assertThat(open("t", "{\"a\":1}\t5\n{\"a\":2}\t6\n", null).description())
                .startsWith("TSV");
        assertThat(open("t", "[id],[name]\n1,x\n", null).description()).startsWith("CSV");
        assertThat(open("t.txt", " [ {\"a\":1} ]", null).description()).isEqualTo("JSON");
        InputFile wide = TestFiles.file("t", "{\"é\":1}\n".getBytes(UTF_16));
        assertThat(TestFiles.open(wide, ReadSettings.DETECT, List.of()).header())
                .containsExactly("é");
    }

    @Test
    void refusesAFileThatGivesNoWholeTable() {
        assertThatThrownBy(() -> open("t.json", "\n[{\"a\":1},{\"a\":2}", null))
                .hasMessageContainingAll("cut off", "line 2");
        assertThatThrownBy(() -> open("t.json", "[[1,2],[3,4]]", null)).hasMessageContaining("no JSON object");
        String keyPerRow =
                IntStream.range(0, 5000).mapToObj(i -> "{\"k" + i + "\":1}\n").collect(joining());
        assertThatThrownBy(() -> open("t.json", keyPerRow, null)).hasMessageContaining("limit of 4096");
    }

    @Test
    void refusesARowPastTheLimit() throws Exception {
        byte[] member = CompressionTest.Codec.ZSTANDARD.pack("x".repeat(1 << 20));
        String file = new String(CompressionTest.Codec.ZSTANDARD.pack("{\"a\":1}\n{\"a\":\""), ISO_8859_1)
                + new String(member, ISO_8859_1).repeat(1000);
        InputFile huge = TestFiles.file("t.jsonl.zst", file.getBytes(ISO_8859_1));
        assertThatThrownBy(() -> TestFiles.open(huge, ReadSettings.DETECT, List.of()))
                .hasMessageContainingAll("line 2", "128 MiB");
    }
}
