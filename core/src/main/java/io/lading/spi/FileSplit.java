package io.lading.spi;

import io.lading.internal.source.BatchIterator;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/**
 * Consecutive rows of a file that can be read without those before them.
 *
 * @param from the position of its first row
 * @param to the position of the row after its last, or {@link #END}
 * @param line that of its first row
 */
public record FileSplit(long from, long to, long line) implements Serializable {
    public static final long END = Long.MAX_VALUE;
    private static final int BATCH_BYTES = 256 << 10;

    /** Cuts a text about every so many bytes. Only a scan from the start can tell a line break from one in quotes. */
    public static List<FileSplit> byScanning(RowReader source, long bytes) {
        List<FileSplit> stretches = new ArrayList<>();
        FileSplit open = null;
        try (BatchIterator batches = new BatchIterator(source, (int) Math.min(bytes, BATCH_BYTES))) {
            for (RowBatch batch = batches.next(); batch != null; batch = batches.next()) {
                if (batch.rowCount() > 0 && (open == null || batch.position(0) - open.from >= bytes)) {
                    if (open != null) {
                        stretches.add(new FileSplit(open.from, batch.position(0), open.line));
                    }
                    open = new FileSplit(batch.position(0), END, batch.line(0));
                }
            }
        }
        if (open != null) {
            stretches.add(open);
        }
        return stretches;
    }
}
