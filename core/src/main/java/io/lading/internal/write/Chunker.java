package io.lading.internal.write;

import io.lading.internal.apply.Destination;
import io.lading.internal.ledger.Progress;
import io.lading.internal.ledger.Range;
import io.lading.internal.row.BlockPool;
import io.lading.internal.row.Row;
import io.lading.internal.row.RowBlock;
import io.lading.internal.row.RowStream;
import io.lading.internal.row.Shape;
import org.jspecify.annotations.Nullable;

/** Cuts the rows that are not committed yet into chunks. */
final class Chunker {
    private final RowStream stream;
    private final Progress progress;
    private final Destination destination;
    private final BlockPool pool;
    private final ChunkSize size;
    private final int chunkRows;
    private final Row last = new Row();
    private @Nullable Row waiting;
    private long number;

    Chunker(
            RowStream stream,
            Progress progress,
            Destination destination,
            BlockPool pool,
            ChunkSize size,
            int chunkRows) {
        this.stream = stream;
        this.progress = progress;
        this.destination = destination;
        this.pool = pool;
        this.size = size;
        this.chunkRows = chunkRows;
        waiting = stream.next();
    }

    /** Null at the end. */
    @Nullable
    Chunk next() {
        Range resumes = skipCommitted();
        Row row = waiting;
        if (row == null) {
            return null;
        }
        RowBlock rows = pool.take();
        int wantedBytes = size.next();
        int shape = Row.REJECTED;
        boolean needsHead = false;
        do {
            rows.add(row);
            if (row.shape() != shape && row.shape() != Row.REJECTED) {
                shape = row.shape();
                needsHead |= getsId(destination.shapes().get(shape));
            }
            row = stream.next();
        } while (row != null && hasRoom(rows, row, wantedBytes) && progress.rangeOf(row) == null);
        waiting = row;
        boolean endsKey = !continuesKey(rows, row) && hasKey(last);
        last.clear();
        return new Chunk(number++, rows, resumes, endsKey, needsHead, stream.share());
    }

    private @Nullable Range skipCommitted() {
        Range passed = null;
        while (waiting != null) {
            Range range = progress.rangeOf(waiting);
            if (range == null) {
                break;
            }
            passed = range;
            waiting = stream.next();
        }
        return passed;
    }

    /** Rows with one key stay together, within reason, so that the last can stand for all. */
    private boolean hasRoom(RowBlock rows, Row next, int wantedBytes) {
        boolean full = next.size() > wantedBytes - rows.byteCount() || rows.count() >= chunkRows;
        return !full
                || (rows.byteCount() / 2 < size.mostBytes()
                        && rows.count() / 2 < chunkRows
                        && continuesKey(rows, next));
    }

    private boolean continuesKey(RowBlock rows, @Nullable Row next) {
        rows.get(rows.count() - 1, last);
        return next != null && hasKey(last) && last.compareKey(next) == 0;
    }

    private static boolean hasKey(Row row) {
        return row.valuesStart() > row.keyStart();
    }

    private boolean getsId(Shape shape) {
        return destination.rule().insertsUnmatched() && destination.table().assignsIds(shape.names());
    }
}
