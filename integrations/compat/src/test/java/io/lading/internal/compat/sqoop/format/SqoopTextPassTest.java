package io.lading.internal.compat.sqoop.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.lading.internal.source.file.DecompressedFile;
import io.lading.internal.source.file.InputResolver;
import io.lading.internal.source.text.TextStream;
import io.lading.spi.CellKind;
import io.lading.spi.FileSplit;
import io.lading.spi.InputFile;
import io.lading.spi.ReadSettings;
import io.lading.spi.RowBatch;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SqoopTextPassTest {
    private static final List<SqoopField> FIELDS =
            List.of(new SqoopField("a", SqoopField.Kind.STRING), new SqoopField("b", SqoopField.Kind.STRING));

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"sqoop, |,", "sqoop, þ, ¶", "sqoop-direct, |, ;"})
    void rowsDoNotDependOnWhereBlocksEnd(String format, String delimiter, String terminator) throws Exception {
        SqoopTextSettings text = new SqoopTextSettings(terminator, false, null, null, Map.of());
        SqoopDelimiters delimiters = new SqoopDelimiters(
                ReadSettings.builder()
                        .format(format)
                        .delimiter(delimiter)
                        .quote("'")
                        .escape("\\")
                        .build(),
                text);
        String[] pieces = {"a", "é", "null", "N", "'", "\\", "\n", "\r", "\r\n", delimiter, delimiter, ";", "¶"};
        Random random = new Random(1);
        int goodRows = 0;
        for (int round = 0; round < 300; round++) {
            StringBuilder content = new StringBuilder();
            random.ints(random.nextInt(60), 0, pieces.length).forEach(piece -> content.append(pieces[piece]));
            Path file = Files.writeString(folder.resolve("part"), content);
            List<String> whole = rows(file, delimiters, text, 1 << 10);
            for (int blockBytes : new int[] {1, 3, 11}) {
                assertThat(rows(file, delimiters, text, blockBytes))
                        .as("%s", content)
                        .isEqualTo(whole);
            }
            goodRows +=
                    (int) whole.stream().filter(row -> !row.contains("Fault")).count();
        }
        assertThat(goodRows).isGreaterThan(100);
    }

    private static List<String> rows(Path path, SqoopDelimiters delimiters, SqoopTextSettings text, int blockBytes)
            throws Exception {
        InputFile file = InputResolver.resolve(List.of(path.toString()), InputStream.nullInputStream(), () -> null)
                .get(0);
        List<String> rows = new ArrayList<>();
        try (SqoopTextPass pass = new SqoopTextPass(
                "part",
                new TextStream(DecompressedFile.of(file), null),
                new FileSplit(0, FileSplit.END, 1),
                delimiters,
                new SqoopCells(delimiters, text, FIELDS),
                blockBytes)) {
            for (Callable<RowBatch> task = pass.next(); task != null; task = pass.next()) {
                RowBatch batch = task.call();
                for (int row = 0; row < batch.rowCount(); row++) {
                    rows.add(batch.position(row) + " " + batch.line(row) + " " + UTF_8.decode(batch.raw(row)) + " "
                            + (batch.fault(row) != null
                                    ? batch.fault(row)
                                    : cell(batch, row, 0) + "," + cell(batch, row, 1)));
                }
                batch.release();
            }
        }
        return rows;
    }

    private static String cell(RowBatch batch, int row, int field) {
        int start = batch.start(row, field);
        return batch.kind(row, field) == CellKind.NULL
                ? "NULL"
                : new String(batch.bytes(), start, batch.end(row, field) - start, UTF_8);
    }
}
