package io.lading.internal.source;

import static io.lading.internal.source.TestFiles.given;
import static io.lading.internal.source.TestFiles.open;
import static io.lading.internal.source.TestFiles.rows;
import static org.assertj.core.api.Assertions.assertThat;

import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import io.lading.LadingException;
import io.lading.internal.source.TestFiles.Row;
import io.lading.spi.InputFile;
import io.lading.spi.ReadSettings;
import io.lading.spi.RowReader;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ScanningPropertiesTest {
    private static final String[] BREAKS = {"\n", "\r\n", "\r"};
    private static final String[] PIECES = {"a", "bcdefghij", "é", "😀", " ", ",", "\"", "\\", "\n", "\r", "\r\n", "\0"
    };
    private static final byte[] MARKS = "\"\"\"',,,;\t\1||\\ \n\n\rN#01a".getBytes(StandardCharsets.US_ASCII);

    private final ExecutorService threads = Executors.newFixedThreadPool(4);

    @AfterEach
    void stopThreads() {
        threads.shutdownNow();
    }

    @Test
    void readsWellFormedTextAsFastCsvDoes() throws Exception {
        for (int seed = 0; seed < 300; seed++) {
            Random random = new Random(seed);
            String text = wellFormedText(random);
            List<CsvRecord> expected;
            try (CsvReader<CsvRecord> reader = CsvReader.builder().ofCsvRecord(text)) {
                expected = reader.stream().skip(1).toList();
            }
            RowReader reader = open(text, given(",", null));
            for (int batchBytes : new int[] {1, 2, 3, 7, 8 + random.nextInt(60), 1 << 20}) {
                List<Row> rows = seed % 4 == 0 ? rows(reader, batchBytes, threads) : rows(reader, batchBytes);
                assertThat(rows.stream().map(Row::cells))
                        .as("seed %d, batches of %d bytes", seed, batchBytes)
                        .isEqualTo(expected.stream().map(CsvRecord::getFields).toList());
                String bytes = new String(text.getBytes(StandardCharsets.UTF_8), StandardCharsets.ISO_8859_1);
                assertCovers(rows, bytes, 2 * reader.fieldCount() - 1, seed);
            }
        }
    }

    @Test
    void randomBytesGiveOneResultAndNoneIsLost() throws Exception {
        String[] delimiters = {",", "||", ", "};
        for (int seed = 0; seed < 2000; seed++) {
            Random random = new Random(seed);
            String delimiter = delimiters[random.nextInt(delimiters.length)];
            String header = "h" + (delimiter + "h").repeat(random.nextInt(3)) + "\n";
            ByteArrayOutputStream file = new ByteArrayOutputStream();
            file.writeBytes(header.getBytes(StandardCharsets.US_ASCII));
            file.writeBytes(randomBytes(random));
            ReadSettings settings = given(delimiter, random.nextBoolean() ? "\\" : null);
            RowReader reader = TestFiles.open(TestFiles.file("t", file.toByteArray()), settings, List.of());

            List<Row> whole = rows(reader, 1 << 20);
            List<String> notes = TestFiles.notes(reader);
            assertCovers(whole, file.toString(StandardCharsets.ISO_8859_1), header.length(), seed);
            for (int batchBytes : new int[] {1, 2, 3, 5, 6 + random.nextInt(40)}) {
                List<Row> rows = seed % 20 == 0 ? rows(reader, batchBytes, threads) : rows(reader, batchBytes);
                assertThat(rows).as("seed %d, batches of %d", seed, batchBytes).isEqualTo(whole);
                assertThat(TestFiles.notes(reader)).isEqualTo(notes);
            }
        }
    }

    @Test
    void detectionOnRandomBytesReadsOrRefuses() throws Exception {
        int read = 0;
        for (int seed = 0; seed < 3000; seed++) {
            RowReader reader;
            try {
                InputFile file = TestFiles.file("t", randomBytes(new Random(seed)));
                reader = TestFiles.open(file, ReadSettings.DETECT, seed % 2 == 0 ? List.of() : List.of("a", "n"));
            } catch (LadingException e) {
                assertThat(e.kind()).isEqualTo(LadingException.Kind.REFUSED);
                continue;
            }
            assertThat(rows(reader, 3)).as("seed %d", seed).isEqualTo(rows(reader, 1 << 20));
            read++;
        }
        assertThat(read).isGreaterThan(1500);
    }

    /** Every row is where it says, and between rows there are only line breaks, spaces and delimiters. */
    private static void assertCovers(List<Row> rows, String text, int bodyStart, int seed) {
        int at = bodyStart;
        for (Row row : rows) {
            int start = (int) row.position();
            assertThat(text.substring(at, start)).as("seed %d", seed).matches("[\r\n ,|]*");
            assertThat(text.startsWith(row.raw(), start)).as("seed %d", seed).isTrue();
            assertThat(row.line()).isEqualTo(text.substring(0, start).split("\r\n|\r|\n", -1).length);
            at = start + row.raw().length();
        }
        assertThat(text.substring(at)).as("seed %d", seed).matches("[\r\n ,|]*");
    }

    private static byte[] randomBytes(Random random) {
        byte[] bytes = new byte[random.nextInt(120)];
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = random.nextInt(8) == 0 ? (byte) random.nextInt() : MARKS[random.nextInt(MARKS.length)];
        }
        return bytes;
    }

    private static String wellFormedText(Random random) {
        int fields = 1 + random.nextInt(5);
        StringBuilder text = new StringBuilder("h" + ",h".repeat(fields - 1));
        for (int row = random.nextInt(20); row > 0; row--) {
            text.append(BREAKS[random.nextInt(BREAKS.length)]);
            int filled = random.nextInt(fields);
            for (int field = 0; field < fields; field++) {
                StringBuilder value = new StringBuilder();
                for (int piece = random.nextInt(5); piece > 0; piece--) {
                    value.append(PIECES[random.nextInt(PIECES.length)]);
                }
                // FastCSV 4.1 takes a quoted CR and the next LF, even outside the quotes, for one line break.
                value.append(value.lastIndexOf("\r") > value.lastIndexOf("\n") ? "\n" : "");
                boolean quoted = value.toString().matches("(?s).*[,\"\r\n].*") || (value.isEmpty() && field == filled);
                text.append(field == 0 ? "" : ",");
                text.append(quoted ? '"' + value.toString().replace("\"", "\"\"") + '"' : value);
            }
        }
        return text + (random.nextBoolean() ? "\n" : "");
    }
}
