package io.lading.internal.stream.writer;

import static java.util.Objects.requireNonNull;

import io.lading.Counts;
import io.lading.internal.ledger.RowPosition;
import io.lading.internal.row.BlockPool;
import io.lading.internal.row.Row;
import io.lading.internal.row.StepProgress;
import io.lading.internal.row.sort.KeyOrder;
import io.lading.internal.server.Session;
import io.lading.internal.stream.offset.StreamOffset;
import io.lading.internal.stream.offset.WrittenTable;
import io.lading.internal.write.Chunk;
import io.lading.internal.write.ChunkCommitter;
import io.lading.internal.write.ChunkSize;
import io.lading.internal.write.ChunkWriter;
import io.lading.internal.write.Throttle;
import io.lading.internal.write.sql.ChunkResult;
import io.lading.stream.EventPosition;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Takes one table through a long stretch of events in key order, on several connections, so that the server visits each
 * page once. Each chunk commits with the key that it has reached, and holds its locks for about a second.
 */
final class SortedBatchWrite implements ChunkCommitter {
    /** The server refused a row after all, so the rest goes in the order of the events. */
    static final class Refused extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Refused() {
            super(null, null, false, false);
        }
    }

    private record Cut(int from, int to, int dropped) {}

    private final EventBatch batch;
    private final TableBinding fit;
    private final int[] sorted;
    private final Map<PartitionLease, EventPosition> lastEvents;
    private final OffsetCommitter books;
    private final LostRowsCheck rowsCheck;
    private final BitSet done;
    private final Map<Long, Cut> cuts = new ConcurrentHashMap<>();
    private int nextRank;
    private long nextNumber;

    /**
     * @param rows all of the table's that are still to do in the stretch
     * @param done gets the rows that commit
     */
    SortedBatchWrite(EventBatch batch, TableBinding fit, int[] rows, BatchWriter.Means means, BitSet done) {
        this.batch = batch;
        this.fit = fit;
        sorted = KeyOrder.of(batch.rows, rows);
        lastEvents = new LinkedHashMap<>();
        Row view = new Row();
        for (int row : rows) {
            EventBatch.Entry entry = batch.entryOf(batch.rows.get(row, view));
            lastEvents.put(entry.claim(), entry.origin());
        }
        books = means.books();
        rowsCheck = means.rowsCheck();
        this.done = done;
    }

    void write(List<Session> sessions, Throttle pace, ChunkSize size, int chunkRows, StepProgress meter) {
        BlockPool pool = new BlockPool(size.mostBytes());
        new ChunkWriter(sessions, fit.destination, file -> "", this, pace)
                .write(() -> next(pool, size.next(), chunkRows), pool, size, false, meter);
    }

    private @Nullable Chunk next(BlockPool pool, int chunkBytes, int chunkRows) {
        int from = nextRank;
        if (from == sorted.length) {
            return null;
        }
        Row view = new Row();
        long bytes = 0;
        while (nextRank < sorted.length && bytes < chunkBytes && nextRank - from < chunkRows) {
            bytes += batch.rows.get(sorted[nextRank++], view).size();
        }
        nextRank = KeyCompactor.endOfKey(batch.rows, sorted, nextRank - 1, view, new Row());
        KeyCompactor arranged = new KeyCompactor(fit, batch.rows, sorted, from, nextRank);
        cuts.put(nextNumber, new Cut(from, nextRank, arranged.dropped()));
        return new Chunk(nextNumber++, arranged.copyTo(pool.take()), null, true, false, 0);
    }

    @Override
    public void commit(Session session, Chunk chunk, ChunkResult outcome, boolean canUndo) {
        if (!outcome.rejects().isEmpty()) {
            throw new Refused();
        }
        fit.requireSameDefinition(session);
        Cut cut = requireNonNull(cuts.remove(chunk.number()));
        // The chunk before had other keys, so its last row must be as it was. A snapshot could be older than that
        // chunk.
        if (cut.from() > 0 && !session.facts().logsStatements()) {
            rowsCheck.requireIntact(session, fit);
        }
        Row lastRow = batch.rows.get(sorted[cut.to() - 1], new Row());
        String through = RowPosition.at(lastRow).key();
        Map<PartitionLease, StreamOffset> bookmarks = new LinkedHashMap<>();
        WrittenTable table = rowsCheck.describe(session, fit, lastRow, rowsCheck.nextMillis());
        lastEvents.forEach((claim, last) -> bookmarks.put(
                claim,
                claim.stored
                        .with(new StreamOffset.Ahead(fit.order, last.nextOffset(), through, last.mark()))
                        .with(table)));
        books.commit(
                session,
                bookmarks,
                outcome.counts().plus(Counts.ofSkipped(cut.dropped())),
                0,
                () -> Arrays.stream(sorted, cut.from(), cut.to()).forEach(done::set));
    }

    @Override
    public Counts counts() {
        return books.counts();
    }

    @Override
    public boolean commitsEachChunk() {
        return true;
    }

    @Override
    public long room() {
        return 0;
    }
}
