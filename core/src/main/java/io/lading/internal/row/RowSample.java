package io.lading.internal.row;

import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Rows at even steps through a stream of any length, in bounded memory. A short stream is kept whole. */
public final class RowSample {
    private static final int MAX_ROWS = 2048;
    private static final int MAX_BYTES = 4 << 20;
    private static final int MAX_ROW_BYTES = MAX_BYTES / 16;

    private RowBlock rows = new RowBlock(1024);
    private long step = 1;
    private long untilNext = 1;
    private long unreadableRows;

    /** The same rows, which are sampled as they pass. */
    public RowStream watch(RowStream stream) {
        return new RowStream() {
            @Override
            public @Nullable Row next() {
                Row row = stream.next();
                if (row != null) {
                    offer(row);
                }
                return row;
            }

            @Override
            public double share() {
                return stream.share();
            }

            @Override
            public void close() {
                stream.close();
            }
        };
    }

    private void offer(Row row) {
        if (row.layout() == Row.REJECTED) {
            unreadableRows++;
        } else if (--untilNext <= 0 && row.size() <= MAX_ROW_BYTES) {
            rows.add(row);
            if (rows.count() > MAX_ROWS || rows.byteCount() > MAX_BYTES) {
                keepEveryOther();
            }
            untilNext = step;
        }
    }

    private void keepEveryOther() {
        RowBlock fewer = new RowBlock(rows.byteCount());
        Row view = new Row();
        for (int index = 0; index < rows.count(); index += 2) {
            fewer.add(rows.get(index, view));
        }
        rows = fewer;
        step *= 2;
    }

    /** How many rows passed that Lading itself had refused. None of them is in the sample. */
    public long unreadableRows() {
        return unreadableRows;
    }

    public boolean allMatch(Predicate<Row> test) {
        Row view = new Row();
        return IntStream.range(0, rows.count()).allMatch(index -> test.test(rows.get(index, view)));
    }

    /** The sampled rows, in the order in which they passed. */
    public RowStream open() {
        return new RowStream() {
            private final Row view = new Row();
            private int next;

            @Override
            public @Nullable Row next() {
                return next < rows.count() ? rows.get(next++, view) : null;
            }

            @Override
            public double share() {
                return rows.count() == 0 ? 1 : (double) next / rows.count();
            }

            @Override
            public void close() {}
        };
    }
}
