package io.lading.internal.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lading.RowWriter;
import io.lading.StoppedException;
import io.lading.internal.scratch.ScratchFolder;
import io.lading.spi.CellKind;
import io.lading.spi.FieldType;
import io.lading.spi.InputFile;
import io.lading.spi.ReadRequest;
import io.lading.spi.ReadSettings;
import io.lading.spi.RowReader;
import io.lading.spi.Source;
import io.lading.spi.SourcePart;
import io.lading.spi.TypedField;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.channels.SeekableByteChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Iterator;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Parts that are no files. */
class SourcePartTest {
    private static final List<TypedField> FIELDS =
            List.of(new TypedField("id", FieldType.integer(32, true)), new TypedField("day", null));

    @TempDir
    Path temp;

    private static Iterator<Object[]> rows(Object[]... rows) {
        return List.of(rows).iterator();
    }

    private static Object[] row(Object... values) {
        return values;
    }

    private static String spell(SourcePart part) throws Exception {
        return TestFiles.spell(part.open(ReadRequest.DETECT));
    }

    @Test
    void javaValuesBecomeTypedCells() throws Exception {
        RowReader reader = SourcePart.ofRows(
                        "days", FIELDS, "1", () -> rows(row(1, LocalDate.of(2024, 2, 29)), row(null, RowWriter.ABSENT)))
                .open(ReadRequest.DETECT);
        assertThat(TestFiles.spell(reader)).isEqualTo("id/day 1/2024-02-29 /");
        assertThat(TestFiles.rows(reader, 64))
                .flatExtracting(TestFiles.Row::kinds)
                .containsExactly(CellKind.NUMBER, CellKind.TEMPORAL, CellKind.NULL, CellKind.ABSENT);
    }

    @Test
    void aRowOfTheWrongWidthOrClassIsAUsageError() {
        assertThatThrownBy(() -> spell(SourcePart.ofRows("days", FIELDS, "1", () -> rows(row(1, 2), row(1)))))
                .hasMessage("Row 2 of days has 1 values for 2 fields.");
        assertThatThrownBy(() -> spell(SourcePart.ofRows("days", FIELDS, "1", () -> rows(row(1, List.of())))))
                .hasMessageContaining("for column \"day\". Give a number");
    }

    @Test
    void anIteratorThatFailsStopsTheReadAndIsClosed() {
        class Failing implements Iterator<Object[]>, AutoCloseable {
            boolean closed;

            @Override
            public boolean hasNext() {
                return true;
            }

            @Override
            public Object[] next() {
                throw new IllegalStateException("no route");
            }

            @Override
            public void close() {
                closed = true;
            }
        }
        Failing rows = new Failing();
        assertThatThrownBy(() -> spell(SourcePart.ofRows("days", FIELDS, "1", () -> rows)))
                .isInstanceOf(StoppedException.class)
                .hasMessage("Cannot read days: java.lang.IllegalStateException: no route");
        assertThat(rows.closed).isTrue();
    }

    @Test
    void aPartThatCanBeReadOnceIsCopiedAndKnownByItsRows() throws Exception {
        try (ScratchFolder scratch = new ScratchFolder(temp)) {
            SourcePart copy = copy(SourcePart.ofRowsOnce("days", FIELDS, rows(row(1, "a"), row(2, null))), scratch);
            assertThat(List.of(spell(copy), spell(copy))).containsOnly("id/day 1/a 2/");
            assertThat(copy.open(ReadRequest.DETECT).fieldType(0))
                    .isEqualTo(FIELDS.get(0).type());
            assertThat(copy.fingerprint())
                    .isEqualTo(copy(SourcePart.ofRowsOnce("other", FIELDS, rows(row(1, "a"), row(2, null))), scratch)
                            .fingerprint())
                    .isNotEqualTo(copy(SourcePart.ofRowsOnce("days", FIELDS, rows(row(1, "a"), row(2, ""))), scratch)
                            .fingerprint());
        }
    }

    @Test
    void theCopyKeepsLinesAndMalformedRows() throws Exception {
        record Once(String name, String fingerprint, boolean canBeReadAgain) implements SourcePart {
            @Override
            public RowReader open(ReadRequest request) {
                return TestFiles.open("id,name\n1,a\n\n2,b,c\n3,d\n", TestFiles.given(",", null));
            }
        }
        try (ScratchFolder scratch = new ScratchFolder(temp)) {
            RowReader copy = copy(new Once("feed", "", false), scratch).open(ReadRequest.DETECT);
            List<TestFiles.Row> rows = TestFiles.rows(copy, 64);
            assertThat(rows).extracting(TestFiles.Row::line).containsExactly(2L, 4L, 5L);
            assertThat(rows.get(1).fault()).isEqualTo("The row has 3 fields instead of 2.");
            assertThat(rows.get(1).raw()).contains("2,b,c");
            assertThat(rows.get(2).cells()).containsExactly("3", "d");
        }
    }

    @Test
    void aFileThatCanBeReadOnceIsCopiedAsBytes() throws Exception {
        record Once(String name, InputStream open, long size, String fingerprint, boolean canBeReadAgain)
                implements InputFile {
            @Override
            public SeekableByteChannel openChannel() {
                throw new AssertionError();
            }
        }
        try (ScratchFolder scratch = new ScratchFolder(temp)) {
            InputStream bytes = new ByteArrayInputStream("id;name\n1;a\n".getBytes(StandardCharsets.UTF_8));
            SourcePart copy = copy(new Once("upload", bytes, 0, "", false), scratch);
            assertThat(List.of(spell(copy), spell(copy))).containsOnly("id/name 1/a");
        }
    }

    @Test
    void aRequestSurvivesSerialization() throws Exception {
        ReadRequest request = ReadRequest.of(
                ReadSettings.builder()
                        .delimiter(";")
                        .encoding(StandardCharsets.UTF_16LE)
                        .footerLines(2)
                        .build(),
                List.of("id"));
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(request);
        }
        assertThat(new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject())
                .isEqualTo(request);
    }

    private static SourcePart copy(SourcePart part, ScratchFolder scratch) {
        return RereadableSource.of(Source.of(List.of(part)), ReadSettings.DETECT, scratch)
                .parts()
                .get(0);
    }
}
