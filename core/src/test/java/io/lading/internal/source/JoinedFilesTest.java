package io.lading.internal.source;

import static io.lading.internal.source.TestFiles.file;
import static io.lading.internal.source.TestFiles.notes;
import static io.lading.internal.source.TestFiles.open;
import static io.lading.internal.source.TestFiles.rows;
import static io.lading.internal.source.TestFiles.spell;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;

import io.lading.spi.ReadSettings;
import io.lading.spi.RowReader;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files that were joined, as by {@code cat}, so that each part still has its byte-order mark and its header. */
class JoinedFilesTest {
    /** A caret stands for the mark, and a bar for a line break. */
    private static String text(String written) {
        return written.replace('^', '\ufeff').replace("|", "\r\n");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            quoteCharacter = '`',
            value = {
                "^name,city|Ann,Oslo|^name,city|Bo,Rome|;; 4",
                "name,city|Ann,Oslo|^name,city|Bo,Rome|^name,city;; 4",
                "^\"name\",\"city\"|Ann,Oslo|^\"name\",\"city\"|Bo,Rome|;; 4",
                "^name,city|Ann,Oslo|^\"Bo\",Rome|^;; 3",
                "^{\"name\":\"Ann\",\"city\":\"Oslo\"}|^{\"name\":\"Bo\",\"city\":\"Rome\"}|;; 2",
                "^[{\"name\":\"Ann\",\"city\":\"Oslo\"}]|^[{\"name\":\"Bo\",\"city\":\"Rome\"}]|;; 2",
                "^name city|Ann  Oslo|^Bo   Rome|; 5,4; 3",
                "name city|Ann  Oslo|^name city|Bo   Rome|; 5,4; 4",
                "name city|---- ----|Ann  Oslo|name city|---- ----|Bo   Rome|; 5,4; 6"
            })
    void giveOnlyTheirRowsHoweverTheyAreCut(String written, String widths, long lastLine) throws Exception {
        RowReader reader =
                open(text(written), ReadSettings.builder().widths(widths).build(), "name", "city");

        assertThat(reader.header()).containsExactly("name", "city");
        for (int batchBytes = 1; batchBytes <= written.length(); batchBytes++) {
            List<TestFiles.Row> rows = rows(reader, batchBytes);

            assertThat(rows).map(TestFiles.Row::cells).containsExactly(List.of("Ann", "Oslo"), List.of("Bo", "Rome"));
            assertThat(rows.get(1).line()).isEqualTo(lastLine);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "^name  city  age|Ann   Oslo   31|^name  city  age|Bo    Rome    7|",
                "name  city  age|Ann   Oslo   31|^name  city  age|Bo    Rome    7|",
                "^name  city  age|Ann   Oslo   31|^Bo    Rome    7|",
                "^name city age|---- ---- ---|Ann  Oslo  31||^name city age|---- ---- ---|Bo   Rome   7|",
                "name city age|---- ---- ---|Ann  Oslo  31||^name city age|---- ---- ---|Bo   Rome   7|",
                "+----+----+---+|!name!city!age!|+----+----+---+|!Ann !Oslo! 31!|+----+----+---+|"
                        + "^+----+----+---+|!name!city!age!|+----+----+---+|!Bo  !Rome!  7!|+----+----+---+|"
            })
    void mayBePrintedTables(String written) throws Exception {
        assertThat(spell(open(text(written).replace('!', '|'), ReadSettings.DETECT)))
                .isEqualTo("name/city/age Ann/Oslo/31 Bo/Rome/7");
    }

    @Test
    void mayBeUtf16() throws Exception {
        byte[] joined = text("^1,Ann|2,Bo|^3,Cy|").getBytes(UTF_16LE);

        assertThat(spell(open(file("t.csv", joined), ReadSettings.DETECT, List.of())))
                .isEqualTo("- 1/Ann 2/Bo 3/Cy");
    }

    @Test
    void theMarksCharacterStaysWhereItMayBeAValue() throws Exception {
        assertThat(spell(open(text("name,id|^Ann,1|"), ReadSettings.DETECT))).isEqualTo(text("name/id ^Ann/1"));
        assertThat(spell(open(text("^name,id|\"^Ann\",1|"), ReadSettings.DETECT)))
                .isEqualTo(text("name/id ^Ann/1"));
        assertThat(spell(open(text("name  id|----- --|^Ann   1|"), ReadSettings.DETECT)))
                .isEqualTo(text("name/id ^Ann/1"));
        assertThat(spell(open("t.txt", text("^Ann\t1|^Bo\t2|"), "mysql"))).isEqualTo(text("- Ann/1 ^Bo/2"));
    }

    @Test
    void aRepeatedHeaderOfFixedWidthsIsNotedOrKeptOnRequest() throws Exception {
        String joined = text("name city|Ann  Oslo|name city|");
        ReadSettings.Builder settings = ReadSettings.builder().widths("5,4");
        RowReader detected = open(joined, settings.build(), "name", "city");

        assertThat(spell(detected)).isEqualTo("name/city Ann/Oslo");
        assertThat(notes(detected)).containsExactly("Skipped 1 line that repeats the header; --header overrules that.");
        assertThat(spell(open(joined, settings.header(true).build()))).isEqualTo("name/city Ann/Oslo name/city");
    }
}
