package io.lading.internal.row.sort;

import static org.assertj.core.api.Assertions.assertThat;

import io.lading.internal.job.WorkerPool;
import io.lading.internal.row.Row;
import io.lading.internal.row.RowBlock;
import io.lading.internal.row.RowStream;
import io.lading.internal.scratch.ScratchFolder;
import io.lading.internal.value.WireBuffer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SorterTest {
    @TempDir
    Path folder;

    /** The sizes give one run in memory, one merge, and merges of merges. */
    @ParameterizedTest
    @ValueSource(ints = {64 << 20, 1 << 20, 64 << 10})
    void rowsComeBackInKeyOrderAndEqualKeysInTheOrderTaken(int memoryBytes) throws IOException {
        Random random = new Random(memoryBytes);
        List<String> taken = new ArrayList<>();
        try (ScratchFolder scratch = new ScratchFolder(folder);
                WorkerPool workers = new WorkerPool("test", 2);
                Sorter sorter = new Sorter(scratch, workers, memoryBytes)) {
            for (int position = 0; position < 30_000; position++) {
                Row row = row(random, position);
                taken.add(spell(row));
                sorter.add(row);
            }
            taken.sort(Comparator.comparing(text -> text.substring(0, text.indexOf(' '))));

            for (int pass = 0; pass < 2; pass++) {
                List<String> given = new ArrayList<>();
                RowStream rows = sorter.sorted();
                for (Row row = rows.next(); row != null; row = rows.next()) {
                    given.add(spell(row));
                }
                assertThat(given.equals(taken)).isTrue();
            }
        }
        assertThat(folder).isEmptyDirectory();
    }

    /** Keys share long beginnings, none is the start of another, and a few rows are larger than a run. */
    private static Row row(Random random, int position) {
        WireBuffer key = new WireBuffer(8);
        if (random.nextInt(100) > 0) {
            key.append(new byte[] {2, 0, 0, 0, 0, 0, 0});
            for (int length = random.nextInt(14); length > 0; length--) {
                key.append((byte) (random.nextBoolean() ? 0xFF : 0));
            }
            key.append((byte) 0x7F);
        }
        WireBuffer values = new WireBuffer(8);
        values.appendText("v".repeat(random.nextInt(5000) == 0 ? 300_000 : random.nextInt(40)) + position, '\n');
        RowBlock block = new RowBlock(8);
        block.add(0, position, position + 1, key, values);
        return block.get(0, new Row());
    }

    private static String spell(Row row) {
        return HexFormat.of().formatHex(row.key()) + " " + row.position() + " " + row.line() + " " + row.text(0);
    }
}
