package io.lading.internal.stream.writer;

import io.lading.internal.row.Row;
import io.lading.internal.write.sql.EventSequence;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One table's events in a batch, as the applier looks them up. */
record BatchEvents(EventBatch batch, TableBinding fit) implements EventSequence {
    /** Each collision reads on this far at most, so that many of them do not take quadratic time. */
    private static final int MOST_EVENTS_AHEAD = 100_000;

    @Override
    public Stream<Row> rowsAfter(long position) {
        int from = (int) position + 1;
        return batch.entries.subList(from, Math.min(batch.entries.size(), from + MOST_EVENTS_AHEAD)).stream()
                .filter(entry -> entry.fit() == fit)
                .flatMapToInt(entry -> IntStream.range(entry.firstRow(), entry.endRow()))
                .mapToObj(index -> batch.rows.get(index, new Row()));
    }

    @Override
    public boolean mayRespellKey(long position) {
        return batch.respellingUpdates.get((int) position);
    }
}
