package io.lading.internal.row.sort;

import io.lading.internal.row.Row;

/** Reads one run. While a row waits its turn, only its key need be in memory, so huge rows do not pile up. */
final class RunReader {
    /** Whole words are read at a row's end. */
    private static final int SLACK = 16;

    private final RunFile file;
    private final long end;
    private final int rank;
    private final Row head = new Row();
    private byte[] buffer;
    private long bufferPosition;
    private int buffered;
    private long position;
    private int headSize;
    private long keyPrefix;

    /** @param rank orders runs whose rows have equal keys */
    RunReader(RunFile file, RunFile.SortedRun run, int rank, int bufferBytes) {
        this.file = file;
        this.rank = rank;
        end = run.end();
        position = run.start();
        bufferPosition = position;
        buffer = new byte[bufferBytes + SLACK];
    }

    /** Moves to the next row; false if there is none. */
    boolean advance() {
        position += headSize;
        if (position == end) {
            return false;
        }
        hold(Row.HEADER_BYTES);
        headSize = head.size();
        hold(headSize <= buffer.length - SLACK ? headSize : head.valuesStart() - head.start());
        int keyLength = Math.min(Long.BYTES, head.valuesStart() - head.keyStart());
        keyPrefix = KeyOrder.word(buffer, head.keyStart(), keyLength);
        return true;
    }

    private void hold(int bytes) {
        if (position + bytes > bufferPosition + buffered) {
            if (bytes > buffer.length - SLACK) {
                buffer = new byte[bytes + SLACK];
            }
            bufferPosition = position;
            buffered = (int) Math.min(buffer.length - SLACK, end - position);
            file.read(position, buffer, buffered);
        }
        head.at(buffer, (int) (position - bufferPosition));
    }

    /** The whole of the row at hand. */
    Row row() {
        if (position + headSize <= bufferPosition + buffered) {
            return head;
        }
        byte[] whole = new byte[headSize + SLACK];
        file.read(position, whole, headSize);
        return new Row().at(whole, 0);
    }

    boolean isBefore(RunReader other) {
        if (keyPrefix != other.keyPrefix) {
            return Long.compareUnsigned(keyPrefix, other.keyPrefix) < 0;
        }
        int order = head.compareKey(other.head);
        return order != 0 ? order < 0 : rank < other.rank;
    }
}
