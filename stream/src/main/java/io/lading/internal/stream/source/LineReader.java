package io.lading.internal.stream.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import io.lading.RefusedException;
import io.lading.internal.source.json.JsonLimits;
import io.lading.internal.source.text.ByteSearch;
import io.lading.internal.stream.event.EventReader;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Cuts bytes into their lines that are not blank, each without the spaces around it, and keeps a rolling hash of them. */
final class LineReader implements AutoCloseable {
    private static final int READ_BYTES = 256 << 10;
    private static final int PADDING_BYTES = 16;
    private static final Hasher64 HASHER = Hashing.xxh3_64();
    private static final byte[] BYTE_ORDER_MARK = "\uFEFF".getBytes(UTF_8);

    /** After this, a whole object is a line even without its line break. */
    private static final long QUIET_NANOS = TimeUnit.MILLISECONDS.toNanos(300);

    /** What {@link #next} found. */
    enum Result {
        LINE,
        NOTHING_YET,
        END
    }

    private final String name;
    private final ByteSource source;
    private byte[] bytes = new byte[READ_BYTES + PADDING_BYTES];
    private int unread;
    private int scanned;
    private int filled;
    private int firstTab = -1;
    private long breaks;
    private boolean afterReturn;
    private boolean ended;
    private boolean awaitsQuiet;
    private long grownNanos;
    private boolean endedInsideLine;

    private int start;
    private int end;
    private int keyEnd = -1;
    private long number;
    private long count;
    private long rollingHash;

    LineReader(String name, ByteSource source) {
        this.name = name;
        this.source = source;
    }

    Result next() {
        while (true) {
            int stop = findBreak();
            if (stop < filled) {
                boolean secondOfPair = afterReturn && stop == unread && bytes[stop] == '\n';
                afterReturn = bytes[stop] == '\r';
                boolean found = acceptLine(stop, stop + 1);
                breaks += secondOfPair ? 0 : 1;
                if (found) {
                    return Result.LINE;
                }
            } else if (ended) {
                boolean broken = source.wasCutShort() && !isWhole();
                endedInsideLine |= broken && unread < filled;
                return !broken && acceptLine(filled, filled) ? Result.LINE : Result.END;
            } else if (!fill()) {
                boolean quiet = awaitsQuiet && System.nanoTime() - grownNanos > QUIET_NANOS;
                awaitsQuiet &= !quiet;
                return quiet && isWhole() && acceptLine(filled, filled) ? Result.LINE : Result.NOTHING_YET;
            }
        }
    }

    private int findBreak() {
        bytes[filled] = '\n';
        scanned = ByteSearch.findControl(bytes, scanned);
        while (bytes[scanned] != '\n' && bytes[scanned] != '\r') {
            firstTab = firstTab < 0 && bytes[scanned] == '\t' ? scanned - unread : firstTab;
            scanned = ByteSearch.findControl(bytes, scanned + 1);
        }
        return scanned;
    }

    /** Whether the bytes after the last line break are an event. Where lines have keys, an object alone is only one. */
    private boolean isWhole() {
        int from = firstTab < 0 ? unread : unread + firstTab + 1;
        return from < filled
                && (firstTab >= 0 || keyEnd < 0)
                && bytes[filled - 1] == '}'
                && EventReader.isJson(bytes, from, filled);
    }

    /** Returns false for a blank line. */
    private boolean acceptLine(int stop, int next) {
        int from = unread;
        int tab = firstTab < 0 ? -1 : unread + firstTab;
        unread = next;
        scanned = next;
        firstTab = -1;
        int marked = from + BYTE_ORDER_MARK.length;
        if (marked <= stop && Arrays.equals(bytes, from, marked, BYTE_ORDER_MARK, 0, BYTE_ORDER_MARK.length)) {
            from = marked;
        }
        int to = stop;
        while (from < to && isSpace(bytes[from])) {
            from++;
        }
        while (from < to && isSpace(bytes[to - 1])) {
            to--;
        }
        if (from == to) {
            return false;
        }
        start = from;
        end = to;
        keyEnd = tab > from && tab < to && isKey(from, tab) ? tab : -1;
        number = breaks + 1;
        count++;
        rollingHash = HASHER.hashLongLongToLong(rollingHash, HASHER.hashBytesToLong(bytes, from, to - from));
        return true;
    }

    /** A tab can also be a space within an object. */
    private boolean isKey(int from, int tab) {
        return bytes[from] != '{' || EventReader.isJson(bytes, from, tab);
    }

    private static boolean isSpace(byte b) {
        return b == ' ' || b == '\t';
    }

    /** Returns false if nothing has come. */
    private boolean fill() {
        int rest = filled - unread;
        if (rest > JsonLimits.MAX_ROW_BYTES) {
            throw new RefusedException(name + ", line " + (breaks + 1) + " is longer than the limit of "
                    + (JsonLimits.MAX_ROW_BYTES >> 20) + " MiB. Give each event a line of its own.");
        }
        if (bytes.length - PADDING_BYTES - filled < READ_BYTES / 4) {
            int size = Math.min(JsonLimits.MAX_ROW_BYTES + READ_BYTES, Math.max(READ_BYTES, 2 * rest)) + PADDING_BYTES;
            byte[] target = size == bytes.length ? bytes : new byte[size];
            System.arraycopy(bytes, unread, target, 0, rest);
            bytes = target;
            scanned -= unread;
            filled = rest;
            unread = 0;
        }
        int read = source.read(bytes, filled, Math.min(READ_BYTES, bytes.length - PADDING_BYTES - filled));
        ended = read == ByteSource.END;
        if (read > 0) {
            filled += read;
            awaitsQuiet = true;
            grownNanos = System.nanoTime();
        }
        return read != 0;
    }

    /** The line, until the next is read. */
    ByteBuffer whole() {
        return ByteBuffer.wrap(bytes, start, end - start);
    }

    /** What stands before the line's tab, which is where Kafka's console consumer prints a key. */
    @Nullable
    ByteBuffer key() {
        return keyEnd < 0 ? null : ByteBuffer.wrap(bytes, start, keyEnd - start);
    }

    ByteBuffer value() {
        return keyEnd < 0 ? whole() : ByteBuffer.wrap(bytes, keyEnd + 1, end - keyEnd - 1);
    }

    /** The line's number in its file. */
    long number() {
        return number;
    }

    /** How many lines it has given. */
    long count() {
        return count;
    }

    /** A hash of all those lines. It is stored, so the function never changes. */
    long rollingHash() {
        return rollingHash;
    }

    /** Whether the bytes after the last line break may yet turn out to be a line. */
    boolean mayCompleteLine() {
        return awaitsQuiet && unread < filled;
    }

    /** Whether the line has no line break after it, and is no whole value, as when it is still being written. */
    boolean isUnfinished() {
        return ended && !EventReader.isJson(bytes, keyEnd < 0 ? start : keyEnd + 1, end);
    }

    /** Whether it has ended on a part of a line, whose rest it will never see. */
    boolean endedInsideLine() {
        return endedInsideLine;
    }

    long position() {
        return source.position();
    }

    @Override
    public void close() {
        source.close();
    }
}
