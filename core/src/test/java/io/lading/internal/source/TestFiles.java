package io.lading.internal.source;

import io.lading.Message;
import io.lading.internal.source.file.InputResolver;
import io.lading.internal.source.file.MemoryFile;
import io.lading.spi.CellKind;
import io.lading.spi.InputFile;
import io.lading.spi.ReadRequest;
import io.lading.spi.ReadSettings;
import io.lading.spi.RowBatch;
import io.lading.spi.RowReader;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;

/** Files in memory, and their rows as plain values. */
final class TestFiles {
    private TestFiles() {}

    /** {@code raw} has one character for each byte; a row with a {@code fault} has no cells. */
    record Row(long position, long line, String raw, String fault, List<String> cells, List<CellKind> kinds) {}

    static InputFile file(String name, byte[] content) {
        return new MemoryFile(name, content);
    }

    static InputFile onDisk(Path path) {
        return InputResolver.resolve(List.of(path.toString()), InputStream.nullInputStream(), () -> null)
                .get(0);
    }

    static RowReader open(InputFile file, ReadSettings settings, Collection<String> knownNames) {
        return file.open(ReadRequest.of(settings, List.copyOf(knownNames)));
    }

    static RowReader open(String text, ReadSettings settings, String... knownNames) {
        return open(file("t.csv", text.getBytes(StandardCharsets.UTF_8)), settings, List.of(knownNames));
    }

    static RowReader open(String name, String text, String format, String... knownNames) {
        ReadSettings settings = ReadSettings.builder().format(format).build();
        return open(file(name, text.getBytes(StandardCharsets.UTF_8)), settings, List.of(knownNames));
    }

    /** Settings that leave nothing to detect, for a file with a header. */
    static ReadSettings given(String delimiter, String escape) {
        return ReadSettings.builder()
                .delimiter(delimiter)
                .quote("\"")
                .escape(escape)
                .header(true)
                .skipLines(0)
                .build();
    }

    static List<String> notes(RowReader reader) {
        return reader.notes().stream().map(Message::toString).toList();
    }

    static List<Row> rows(RowReader reader, int batchBytes) throws Exception {
        List<Row> rows = new ArrayList<>();
        try (RowReader.Pass pass = reader.read(batchBytes)) {
            for (Callable<RowBatch> task = pass.next(); task != null; task = pass.next()) {
                rows.addAll(take(task.call(), reader.fieldCount()));
            }
        }
        return rows;
    }

    static List<Row> rows(RowReader reader, int batchBytes, ExecutorService threads) throws Exception {
        List<Row> rows = new ArrayList<>();
        try (RowReader.Pass pass = reader.read(batchBytes)) {
            List<Future<List<Row>>> batches = new ArrayList<>();
            for (Callable<RowBatch> next = pass.next(); next != null; next = pass.next()) {
                Callable<RowBatch> task = next;
                batches.add(threads.submit(() -> take(task.call(), reader.fieldCount())));
            }
            for (Future<List<Row>> batch : batches) {
                rows.addAll(batch.get());
            }
        }
        return rows;
    }

    /** The header ("-" for none) and rows ("!" for a fault), with "/" between cells. */
    static String spell(RowReader reader) throws Exception {
        StringJoiner text = new StringJoiner(" ");
        text.add(reader.header() == null ? "-" : String.join("/", reader.header()));
        rows(reader, 64).forEach(row -> text.add(row.fault() == null ? String.join("/", row.cells()) : "!"));
        return text.toString();
    }

    private static List<Row> take(RowBatch batch, int fields) {
        List<Row> rows = new ArrayList<>();
        for (int row = 0; row < batch.rowCount(); row++) {
            RowBatch.Fault fault = batch.fault(row);
            List<String> cells = new ArrayList<>();
            List<CellKind> kinds = new ArrayList<>();
            for (int field = 0; fault == null && field < fields; field++) {
                int start = batch.start(row, field);
                cells.add(new String(batch.bytes(), start, batch.end(row, field) - start, StandardCharsets.UTF_8));
                kinds.add(batch.kind(row, field));
            }
            String raw = StandardCharsets.ISO_8859_1.decode(batch.raw(row)).toString();
            rows.add(new Row(
                    batch.position(row), batch.line(row), raw, fault == null ? null : fault.reason(), cells, kinds));
        }
        batch.release();
        return rows;
    }
}
