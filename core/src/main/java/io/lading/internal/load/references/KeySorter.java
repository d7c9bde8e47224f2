package io.lading.internal.load.references;

import static java.util.Objects.requireNonNull;

import io.lading.internal.job.WorkerPool;
import io.lading.internal.row.Row;
import io.lading.internal.row.RowBlock;
import io.lading.internal.row.RowStream;
import io.lading.internal.row.sort.Sorter;
import io.lading.internal.value.WireBuffer;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sorts entries by some of a row's {@link KeyValue}s, so that equal keys come together. Any number fit. */
final class KeySorter implements AutoCloseable {
    /** The first byte of a value that is one of these is its place here. */
    private static final List<KeyValue> MARKS =
            List.of(KeyValue.NULL, KeyValue.ABSENT, KeyValue.NEW_ID, KeyValue.UNKNOWN);

    private static final byte SAME_AS_WIRE = 4;
    private static final byte OTHER_THAN_WIRE = 5;
    private static final int LONG_LENGTH = 0xFF;

    static final int[] NO_COLUMNS = {};

    private final Sorter sorter;
    private final WireBuffer key = new WireBuffer(64);
    private final WireBuffer body = new WireBuffer(64);
    private final RowBlock block = new RowBlock(256);
    private final Row view = new Row();
    private boolean isEmpty = true;

    KeySorter(Sorter sorter) {
        this.sorter = sorter;
    }

    /**
     * @param keyColumns an entry with no value in one of them has no key, and comes first
     * @param keptColumns those that {@link Cursor#values} gives back
     * @param ordinal the row's place in its input
     * @param flag means what the caller likes
     */
    void add(KeyValue[] row, int[] keyColumns, int[] keptColumns, int ordinal, boolean flag) {
        key.setLength(0);
        if (KeyValue.areKnown(row, keyColumns)) {
            for (int column : keyColumns) {
                append(requireNonNull(row[column].comparable), key);
            }
        }
        body.setLength(0);
        for (int column : keptColumns) {
            append(row[column]);
        }
        block.clear();
        block.add(flag ? 1 : 0, ordinal, keptColumns.length, key, body);
        sorter.add(block.get(0, view));
        isEmpty = false;
    }

    private void append(KeyValue value) {
        if (value.comparable == null) {
            int mark = MARKS.indexOf(value);
            body.append((byte) (mark < 0 ? MARKS.indexOf(KeyValue.UNKNOWN) : mark));
        } else if (Arrays.equals(value.comparable, value.wire)) {
            body.append(SAME_AS_WIRE);
            append(value.wire, body);
        } else {
            body.append(OTHER_THAN_WIRE);
            append(value.wire, body);
            append(value.comparable, body);
        }
    }

    private static void append(byte[] bytes, WireBuffer out) {
        out.append((byte) Math.min(bytes.length, LONG_LENGTH));
        if (bytes.length >= LONG_LENGTH) {
            out.append(ByteBuffer.allocate(Integer.BYTES).putInt(bytes.length).array());
        }
        out.append(bytes);
    }

    boolean isEmpty() {
        return isEmpty;
    }

    /** Starts at the first entry. Entries with one key come in the order in which they were added. */
    Cursor open() {
        return new Cursor(sorter.sorted());
    }

    /** Whether both have an entry with the same key. */
    boolean intersects(KeySorter other) {
        try (Cursor own = open();
                Cursor others = other.open()) {
            while (own.hasEntry()) {
                if (others.seek(own.key())) {
                    return true;
                }
                own.next();
            }
            return false;
        }
    }

    boolean hasMoreKeysThan(long most) {
        long keys = 0;
        try (Cursor entries = open()) {
            while (entries.hasEntry() && keys <= most) {
                keys++;
                entries.skip(entries.key());
            }
        }
        return keys > most;
    }

    /** Each key once, as a row in the wire form of {@code columns} among the kept values. */
    RowStream distinctKeys(int[] columns, int layout) {
        Cursor entries = open();
        return new RowStream() {
            @Override
            public @Nullable Row next() {
                entries.skip(new byte[0]);
                if (!entries.hasEntry()) {
                    return null;
                }
                byte[] distinct = entries.key();
                KeyValue[] values = entries.values();
                entries.skip(distinct);
                key.setLength(0);
                key.append(distinct);
                body.setLength(0);
                for (int column : columns) {
                    body.append(values[column].wire);
                    body.append((byte) '\t');
                }
                body.bytes()[body.length() - 1] = '\n';
                block.clear();
                block.add(layout, 0, 0, key, body);
                return block.get(0, view);
            }

            @Override
            public double share() {
                return entries.rows.share();
            }

            @Override
            public void close() {
                entries.close();
            }
        };
    }

    @Override
    public void close() {
        sorter.close();
    }

    /** A place among the sorted entries. */
    static final class Cursor implements AutoCloseable {
        private final RowStream rows;
        private @Nullable Row entry;
        private long passed;
        private int at;

        private Cursor(RowStream rows) {
            this.rows = rows;
            entry = rows.next();
        }

        boolean hasEntry() {
            return entry != null;
        }

        void next() {
            entry = rows.next();
            if (++passed % 4096 == 0) {
                WorkerPool.requireRunning();
            }
        }

        /** Empty if the entry has none. */
        byte[] key() {
            return requireNonNull(entry).key();
        }

        boolean isAt(byte[] key) {
            return entry != null && entry.compareKey(key) == 0;
        }

        boolean isBefore(byte[] key) {
            return entry != null && entry.compareKey(key) < 0;
        }

        /** Moves past the lesser keys, and says whether it has come to this one. */
        boolean seek(byte[] key) {
            while (isBefore(key)) {
                next();
            }
            return isAt(key);
        }

        void skip(byte[] key) {
            while (isAt(key)) {
                next();
            }
        }

        int ordinal() {
            return (int) requireNonNull(entry).position();
        }

        boolean flag() {
            return requireNonNull(entry).layout() == 1;
        }

        KeyValue[] values() {
            Row row = requireNonNull(entry);
            KeyValue[] values = new KeyValue[(int) row.line()];
            at = row.valuesStart();
            for (int column = 0; column < values.length; column++) {
                byte kind = row.bytes()[at++];
                if (kind < SAME_AS_WIRE) {
                    values[column] = MARKS.get(kind);
                } else {
                    byte[] wire = take(row.bytes());
                    values[column] = new KeyValue(wire, kind == SAME_AS_WIRE ? wire : take(row.bytes()));
                }
            }
            return values;
        }

        private byte[] take(byte[] bytes) {
            int length = bytes[at++] & 0xFF;
            if (length == LONG_LENGTH) {
                length = ByteBuffer.wrap(bytes).getInt(at);
                at += Integer.BYTES;
            }
            at += length;
            return Arrays.copyOfRange(bytes, at - length, at);
        }

        @Override
        public void close() {
            rows.close();
        }
    }
}
