package io.lading.internal.source;

import static io.lading.internal.source.TestFiles.rows;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lading.internal.source.TestFiles.Row;
import io.lading.spi.ReadSettings;
import io.lading.spi.RowReader;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EncodingAndFormatTest {
    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"})
    void followsAByteOrderMark(String encoding) throws Exception {
        RowReader reader = open(("\ufeffnä,b\r\n" + "1,😀é\r\n".repeat(9000)).getBytes(encoding), null);
        assertThat(reader.header()).containsExactly("nä", "b");
        assertThat(rows(reader, 101)).hasSize(9000).extracting(Row::cells).containsOnly(List.of("1", "😀é"));
    }

    @Test
    void readsAGivenEncodingWhoseSecondBytesLookLikeDelimiters() throws Exception {
        RowReader reader = open("a|b\n1|ポ表\n".getBytes("Shift_JIS"), "Shift_JIS");
        assertThat(rows(reader, 1)).extracting(Row::cells).containsExactly(List.of("1", "ポ表"));
    }

    @Test
    void namesTheLineOfUndecodableBytes() {
        RowReader reader = open(("a,b\r\n" + "1,2\r\n".repeat(30_000) + "3,\201\r\n").getBytes(ISO_8859_1), "cp1250");
        assertThatThrownBy(() -> rows(reader, 4096))
                .hasMessageContainingAll("line 30002", "windows-1250", "--encoding");
        assertThatThrownBy(() -> open("\nnä,b\n1,2\n".getBytes(ISO_8859_1), null))
                .hasMessageContainingAll("line 2", "UTF-8", "--encoding");
    }

    @Test
    void refusesACutOffLastCharacter() {
        byte[] whole = "\ufeffa,b\n1,😀".getBytes(UTF_16LE);
        for (int lost = 1; lost < 4; lost++) {
            byte[] cut = Arrays.copyOf(whole, whole.length - lost);
            assertThatThrownBy(() -> rows(open(cut, null), 64)).hasMessageContainingAll("line 2", "UTF-16LE");
        }
    }

    @Test
    void refusesAnEncodingThatTheMarkContradicts() {
        assertThat(open("\ufeffa,b\n".getBytes(UTF_16LE), "UTF-16").header()).containsExactly("a", "b");
        assertThatThrownBy(() -> open("\ufeffa,b\n".getBytes(UTF_8), "latin1")).hasMessageContaining("byte-order mark");
    }

    @Test
    void saysWhatAFileIsIfNotDelimitedText() {
        byte[] noise = new byte[4096];
        new Random(1).nextBytes(noise);
        assertThatThrownBy(() -> open(noise, null)).hasMessageContaining("binary");
        assertThatThrownBy(() -> open("a,b\n1,2\n".getBytes(UTF_16LE), null)).hasMessageContaining("--encoding UTF-16");
        assertThatThrownBy(() -> open("%PDF-1.7".getBytes(UTF_8), null)).hasMessageContaining("PDF");
        assertThatThrownBy(() -> open("PAR1\025\004\025".getBytes(UTF_8), null))
                .hasMessageContainingAll("parquet", "lading-formats");
        assertThat(open("ORCID,PAR1\n1,2\n".getBytes(UTF_8), null).header()).containsExactly("ORCID", "PAR1");
    }

    @Test
    void checksTheSettings() {
        assertThatThrownBy(() -> TestFiles.given("", null)).hasMessageContaining("--delimiter");
        assertThatThrownBy(() -> TestFiles.given(",", "ab")).hasMessageContaining("--escape");
        assertThatThrownBy(() -> TestFiles.given("\"", null)).hasMessageContaining("--quote");
    }

    private static RowReader open(byte[] content, String encoding) {
        Charset charset = encoding == null ? null : Charset.forName(encoding);
        ReadSettings settings = ReadSettings.builder().encoding(charset).build();
        return TestFiles.open(TestFiles.file("t.csv", content), settings, List.of());
    }
}
