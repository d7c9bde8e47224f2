package io.lading.internal.source;

import static io.lading.internal.source.TestFiles.given;
import static io.lading.internal.source.TestFiles.open;
import static io.lading.internal.source.TestFiles.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lading.LadingException;
import io.lading.internal.source.TestFiles.Row;
import io.lading.spi.ReadSettings;
import io.lading.spi.RowBatch;
import io.lading.spi.RowReader;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Rows far longer than a batch, the limits, and passes that are cut short. */
class LargeInputTest {
    @Test
    void readsAFieldThatSpansManyThousandBatches() throws Exception {
        String value = "say \"hi\",\n".repeat(500_000);
        RowReader reader = open("id,text\n1,\"" + value.replace("\"", "\"\"") + "\"\n2,x\n", ReadSettings.DETECT);
        List<Row> rows = rows(reader, 100);
        assertThat(rows).extracting(Row::line).containsExactly(2L, 500_003L);
        assertThat(rows.get(0).cells().equals(List.of("1", value))).isTrue();
    }

    @Test
    void dealsOutTheRowsAfterAnOpenQuoteInBoundedBatches() throws Exception {
        RowReader reader = open("a,b\n1,\"x\n" + "1234,5678\n".repeat(2_000_000), given(",", null));
        long line = 2;
        long fileBytes = 0;
        try (RowReader.Pass pass = reader.read(1 << 20)) {
            for (Callable<RowBatch> task = pass.next(); task != null; task = pass.next()) {
                RowBatch batch = task.call();
                assertThat(batch.rowCount()).isLessThan(1_000_000);
                if (batch.rowCount() > 0) {
                    assertThat(batch.line(0)).isEqualTo(line);
                    assertThat(batch.fault(0) != null).isEqualTo(line == 2);
                }
                line += batch.rowCount();
                fileBytes += batch.fileBytes();
                batch.release();
            }
        }
        assertThat(line).isEqualTo(2_000_003);
        assertThat(fileBytes).isEqualTo(reader.part().size());
    }

    @Test
    void refusesARowPastTheLimit(@TempDir Path folder) throws Exception {
        Path path = folder.resolve("t.csv");
        try (Writer writer = Files.newBufferedWriter(path)) {
            writer.write("a,b\n1,2\n3,\"");
            String mebibyte = ("x".repeat(1023) + "\n").repeat(1024);
            for (int i = 0; i < 130; i++) {
                writer.write(mebibyte);
            }
        }
        RowReader reader = TestFiles.open(TestFiles.onDisk(path), ReadSettings.DETECT, List.of());
        assertThatThrownBy(() -> rows(reader, 1 << 20)).hasMessageContainingAll("line 3", "128 MiB", "--quote");
    }

    @Test
    void refusesTooManyFields() throws Exception {
        String wide = "x,".repeat(50_000) + "x\n";
        assertThatThrownBy(() -> open(wide, ReadSettings.DETECT)).hasMessageContainingAll("50001", "limit of 16384");
        assertThat(rows(open("a,b\n" + wide + "1,2\n", given(",", null)), 4096))
                .extracting(Row::fault)
                .containsExactly("The row has 50001 fields instead of 2.", null);
    }

    @Test
    void anInterruptedTaskFailsTheTasksAfterIt() {
        try (RowReader.Pass pass =
                open("a,b\n1,2\n3,4\n5,6\n", given(",", null)).read(4)) {
            pass.next();
            Callable<RowBatch> second = pass.next();
            Callable<RowBatch> third = pass.next();
            Thread.currentThread().interrupt();
            assertThatThrownBy(second::call).isInstanceOf(LadingException.class);
            assertThat(Thread.interrupted()).isTrue();
            assertThatThrownBy(third::call).hasMessage("Reading t.csv was stopped.");
        }
    }

    @Test
    void closingFreesATaskThatWaitsForOneThatNeverRan() {
        Callable<RowBatch> second;
        try (RowReader.Pass pass = open("a,b\n1,2\n3,4\n", given(",", null)).read(4)) {
            pass.next();
            second = pass.next();
        }
        assertThatThrownBy(second::call).hasMessage("Reading t.csv was stopped.");
    }
}
