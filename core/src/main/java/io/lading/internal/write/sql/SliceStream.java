package io.lading.internal.write.sql;

import io.lading.internal.row.Row;
import java.io.InputStream;

/** A slice's values as {@code LOAD DATA} reads them. It never fails and never returns 0, which drivers take badly. */
final class SliceStream extends InputStream {
    private static final int MAX_DIGITS = 10;

    private final Slice slice;
    private final int firstNumber;
    private final byte[] number = new byte[MAX_DIGITS + 1];
    private int next;
    private boolean numberSent;
    private byte[] bytes = number;
    private int position;
    private int end;

    /** @param firstNumber what to put before the first row, counting on from there; negative for no numbers */
    SliceStream(Slice slice, int firstNumber) {
        this.slice = slice;
        this.firstNumber = firstNumber;
    }

    @Override
    public int read() {
        return position < end || advance() ? bytes[position++] & 0xFF : -1;
    }

    @Override
    public int read(byte[] into, int offset, int length) {
        int done = 0;
        while (done < length && (position < end || advance())) {
            int count = Math.min(length - done, end - position);
            System.arraycopy(bytes, position, into, offset + done, count);
            position += count;
            done += count;
        }
        return done == 0 && length > 0 ? -1 : done;
    }

    private boolean advance() {
        if (next == slice.size()) {
            return false;
        }
        if (firstNumber >= 0 && !numberSent) {
            formatNumber(firstNumber + next);
            numberSent = true;
        } else {
            Row row = slice.row(next++);
            bytes = row.bytes();
            position = row.valuesStart();
            end = row.valuesEnd();
            numberSent = false;
        }
        return true;
    }

    private void formatNumber(int value) {
        bytes = number;
        end = number.length;
        position = MAX_DIGITS;
        number[position] = '\t';
        int rest = value;
        do {
            number[--position] = (byte) ('0' + rest % 10);
            rest /= 10;
        } while (rest > 0);
    }
}
