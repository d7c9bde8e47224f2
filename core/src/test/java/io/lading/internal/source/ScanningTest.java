package io.lading.internal.source;

import static io.lading.internal.source.TestFiles.given;
import static io.lading.internal.source.TestFiles.open;
import static io.lading.internal.source.TestFiles.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.lading.internal.source.TestFiles.Row;
import io.lading.spi.CellKind;
import io.lading.spi.ReadSettings;
import io.lading.spi.RowReader;
import java.util.List;
import java.util.StringJoiner;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A row is spelled as its line and its cells: [bare], {quoted} or NULL; a fault as "!" and the row as written. */
class ScanningTest {
    private static final ReadSettings CSV = given(",", null);
    private static final ReadSettings ESCAPED = given(",", "\\");

    static List<Arguments> cases() {
        return List.of(
                arguments("no last line break", CSV, "a,b\n1,2", "2[1][2]"),
                arguments("empty cells", CSV, "a,b\n,\"\"\n1,", "2[]{} 3[1][]"),
                arguments("mixed line breaks", CSV, "a,b\r1,2\r\n3,4\n5,6\r", "2[1][2] 3[3][4] 4[5][6]"),
                arguments("quoted breaks", CSV, "a,b\n\"x\r\ny\rz\n\",1\n2,3", "2{x\r\ny\rz\n}[1] 6[2][3]"),
                arguments("CR before a closing quote", CSV, "a,b\n1,\"x\r\"\n2,3", "2[1]{x\r} 4[2][3]"),
                arguments("doubled quotes", CSV, "a,b\n\"\"\"\",\"x\"\"y\"", "2{\"}{x\"y}"),
                arguments("quote in a bare field", CSV, "a,b\n5\" disk,x\"\"", "2[5\" disk][x\"\"]"),
                arguments("backslash is data", CSV, "a,b\n\\N,\"C:\\\"", "2[\\N]{C:\\}"),
                arguments("spaces round quotes", CSV, "a,b\n \"x,y\" ,  \"z\"", "2{x,y}{z}"),
                arguments("spaces in bare fields", CSV, "a,b\n x , \"y\" z", "2[ x ][ \"y\" z]"),
                arguments("field counts", CSV, "a,b\n1,2\n1\n1,2,3\n1,2,\n4,5", "2[1][2] 3!1 4!1,2,3 5!1,2, 6[4][5]"),
                arguments("text after a quote", CSV, "a,b\n\"x\"y,1\n2,3", "2!\"x\"y,1 3[2][3]"),
                arguments("open to the end", CSV, "a,b\n1,\"x\n2,y\n", "2!1,\"x 3[2][y]"),
                arguments("open to a later field", CSV, "a,b\n1,\"x\n2,y\n3,\"z\"", "2!1,\"x 3[2][y] 4[3]{z}"),
                arguments("good break, then open", CSV, "a,b\n\"x\ny\",\"z\n1,2", "2!\"x\ny\",\"z 4[1][2]"),
                arguments("fault, then good break", CSV, "a,b\n\"x\"y,\"\n1,2\"\n3,4", "2!\"x\"y,\"\n1,2\" 4[3][4]"),
                arguments("blank lines", CSV, "a,b\n\n1,2\n  \n,\n,,,\n3,4\n\n", "3[1][2] 7[3][4]"),
                arguments("one column", CSV, "a\n1\n\n\r\n2\n\n\n", "2[1] 3[] 4[] 5[2]"),
                arguments("last delimiter", CSV, "a,b,\n1,2,\n1,,\n1,\n1,2", "2[1][2] 3[1][] 4!1, 5[1][2]"),
                arguments("long delimiter", given("||", null), "a||b\nx|y||\"z||\"\n|1|||", "2[x|y]{z||} 3[|1][|]"),
                arguments("non-ASCII delimiter", given("§", null), "a§b\n£§\"§\"", "2[£]{§}"),
                arguments("sequences", ESCAPED, "a,b\n\\n\\t\\r\\0\\b\\Z\\\\,\\N", "2{\n\t\r\0\b\032\\}NULL"),
                arguments("escaped marks", ESCAPED, "a,b\nx\\,y,\"\\\"z\"\"\"", "2{x,y}{\"z\"}"),
                arguments("escaped break", ESCAPED, "a,b\nx\\\ny,\\\\N\n1,2\\", "2{x\ny}{\\N} 4[1][2\\]"),
                arguments("escape is the quote", given(",", "\""), "a,b\n\"x\"\"\",\\N", "2{x\"}[\\N]"));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("cases")
    void givesTheSameRowsAtEveryBatchSize(String name, ReadSettings settings, String text, String expected)
            throws Exception {
        RowReader reader = open(text, settings);
        for (int batchBytes = 1; batchBytes <= text.length() + 1; batchBytes++) {
            StringJoiner spelled = new StringJoiner(" ");
            rows(reader, batchBytes).forEach(row -> spelled.add(spell(row)));
            assertThat(spelled.toString()).as("batches of %d bytes", batchBytes).isEqualTo(expected);
        }
    }

    @Test
    void saysWhatIsWrongWithEachRow() throws Exception {
        assertThat(rows(open("a,b\n1\n1,2,3\n\"x\"y,1\n1,\"x\n", CSV), 64))
                .extracting(Row::fault)
                .containsExactly(
                        "The row has 1 field instead of 2.",
                        "The row has 3 fields instead of 2.",
                        "Text follows the closing quote of a field.",
                        "A quote opens a field and is not properly closed.");
    }

    @Test
    void countsWhatItPassedOverOnceHoweverOftenItReads() throws Exception {
        RowReader reader = open("a,b\n\n1,2\n,\n\n", CSV);
        rows(reader, 1);
        rows(reader, 64);
        assertThat(TestFiles.notes(reader))
                .containsExactly("Skipped 2 empty lines.", "Skipped 1 line of only delimiters.");
    }

    private static String spell(Row row) {
        if (row.fault() != null) {
            return row.line() + "!" + row.raw();
        }
        StringBuilder text = new StringBuilder().append(row.line());
        for (int field = 0; field < row.cells().size(); field++) {
            String cell = row.cells().get(field);
            CellKind kind = row.kinds().get(field);
            text.append(kind == CellKind.BARE ? "[" + cell + "]" : kind == CellKind.QUOTED ? "{" + cell + "}" : kind);
        }
        return text.toString();
    }
}
