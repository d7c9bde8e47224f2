package io.lading.internal.source;

import static io.lading.internal.source.TestFiles.open;
import static io.lading.internal.source.TestFiles.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.lading.internal.source.TestFiles.Row;
import io.lading.spi.CellKind;
import io.lading.spi.RowReader;
import java.util.List;
import java.util.StringJoiner;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Rows are spelled with "/" between cells, "∅" for NULL, "''" for the empty string and "!" for a fault. */
class DumpFormatTest {
    static List<Arguments> dumps() {
        return List.of(
                arguments("t", "mysql", "a\tb\n\t\n\\N\t\"x\n", "a/b ''/'' ∅/\"x"),
                arguments("t", "mysql", "1\ta\rb\r\n2\ta\\\nb\\\t\\\\N\\0\n", "1/a\rb\r 2/a\nb\t\\N\0"),
                arguments("t", "mysql", "1\ta\r\n2\tb\r\n", "1/a 2/b"),
                arguments("t", "mysql", "1\ta\r2\tb\r", "1/a 2/b"),
                arguments("t", "mysql", "\n# x\n \n\n", "'' # x   ''"),
                arguments("t", "mysql", "1\n2\tb\n3\tc\n", "! 2/b 3/c"),
                arguments("t", "postgres", "\\101\\x41\\x4g\\xz\\1018\t\\f\\v\\b\\Z\\N\n", "AA\004gxzA8/\f\013\bZN"),
                arguments("t", "postgres", "\\303\\251\t\\N\r\n\t\\\\.\r\n\\.\r\n", "é/∅ ''/\\."),
                arguments("t", "postgres", "a\n\n\\.\n", "a ''"),
                arguments("t", "hive", "a\001\"b\n\001\\N\n__HIVE_DEFAULT_PARTITION__\001\\n\n", "a/\"b ''/∅ ∅/\\n"),
                arguments("t.txt", null, "Ann\001Rome\nBo\001\n\001\n", "Ann/Rome Bo/'' ''/''"),
                arguments("t.txt", null, "\"Ann\001Rome\nBo\001Oslo\n", "\"Ann/Rome Bo/Oslo"),
                arguments("t.txt", null, "name\001age\nBo\0015\n", "Bo/5"),
                arguments("t/000000_0", null, "Ann\001x\nBo\0015\nCy\0016\n", "Ann/x Bo/5 Cy/6"),
                arguments("t/000000_0", null, "Ann,Rome\nBo,Oslo\n", "Ann/Rome Bo/Oslo"),
                arguments("t/000001_0_copy_1", null, "Ann\n\n\\N\n", "Ann '' ∅"),
                arguments("t/part-m-00000", null, "# Ann,Rome\nBo,Oslo\n", "# Ann/Rome Bo/Oslo"));
    }

    @ParameterizedTest
    @MethodSource("dumps")
    void readsAsWrittenHoweverItIsCut(String name, String format, String text, String expected) throws Exception {
        RowReader reader = open(name, text, format);
        for (int batchBytes : List.of(1, 2, 3, 5, 4096)) {
            assertThat(spell(reader, batchBytes)).isEqualTo(expected);
        }
    }

    @Test
    void rawRowsOfAHiveFileReadTheSameAgain() throws Exception {
        RowReader reader = open("000000_0", "\"a\001\n", null);
        assertThat(spell(open("\"a\001\n", reader.rawSettings()), 64)).isEqualTo("\"a/''");
    }

    @Test
    void hasAHeaderOnlyIfItHoldsTheColumnsNames() {
        assertThat(open("t", "id\tn\n1\t2\n", "postgres", "id", "n").header()).containsExactly("id", "n");
        RowReader unknown = open("t", "id\tn\n1\t2\n", "postgres");
        assertThat(unknown.header()).isNull();
        assertThat(TestFiles.notes(unknown)).singleElement().asString().contains("--header");
    }

    @Test
    void asksWhetherSparkWroteAHeader() {
        assertThatThrownBy(() -> open("part-00000-1f-c000.csv", "Ann,Rome\nBo,Oslo\n", null))
                .hasMessageContaining("--no-header");
    }

    @Test
    void refusesRowsAfterTheEndMarker() {
        for (int batchBytes : List.of(1, 4096)) {
            assertThatThrownBy(() -> rows(open("t", "1\t2\n\\.\n3\t4\n", "postgres"), batchBytes))
                    .hasMessageContainingAll("line 3", "\\.");
        }
    }

    private static String spell(RowReader reader, int batchBytes) throws Exception {
        StringJoiner text = new StringJoiner(" ");
        for (Row row : rows(reader, batchBytes)) {
            StringJoiner cells = new StringJoiner("/").setEmptyValue("!");
            for (int field = 0; field < row.cells().size(); field++) {
                CellKind kind = row.kinds().get(field);
                String cell = row.cells().get(field);
                cells.add(kind == CellKind.NULL ? "∅" : cell.isEmpty() && kind == CellKind.QUOTED ? "''" : cell);
            }
            text.add(cells.toString());
        }
        return text.toString();
    }
}
