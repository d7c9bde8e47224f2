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

/** Cuts a supply into its lines that are not blank, each without the spaces around it, and hashes them in a chain. */
final class Lines implements AutoCloseable {
    private static final int USUAL_BYTES = 256 << 10;
    private static final int SLACK = 16;
    private static final Hasher64 HASHER = Hashing.xxh3_64();
    private static final byte[] BYTE_ORDER_MARK = "\uFEFF".getBytes(UTF_8);

    /** After this, a whole object is a line even without its line break. */
    private static final long QUIET_NANOS = TimeUnit.MILLISECONDS.toNanos(300);

    /** What {@link #next} came to. */
    enum Step {
        LINE,
        NOTHING_YET,
        END
    }

    private final String name;
    private final ByteSource supply;
    private byte[] bytes = new byte[USUAL_BYTES + SLACK];
    private int unread;
    private int scanned;
    private int filled;
    private int firstTab = -1;
    private long breaks;
    private boolean afterReturn;
    private boolean ended;
    private boolean awaitsQuiet;
    private long grownNanos;
    private boolean lostItsEnd;

    private int start;
    private int end;
    private int keyEnd = -1;
    private long number;
    private long count;
    private long chain;

    Lines(String name, ByteSource supply) {
        this.name = name;
        this.supply = supply;
    }

    Step next() {
        while (true) {
            int stop = findBreak();
            if (stop < filled) {
                boolean secondOfPair = afterReturn && stop == unread && bytes[stop] == '\n';
                afterReturn = bytes[stop] == '\r';
                boolean found = take(stop, stop + 1);
                breaks += secondOfPair ? 0 : 1;
                if (found) {
                    return Step.LINE;
                }
            } else if (ended) {
                boolean broken = supply.wasCutShort() && !isWhole();
                lostItsEnd |= broken && unread < filled;
                return !broken && take(filled, filled) ? Step.LINE : Step.END;
            } else if (!fill()) {
                boolean quiet = awaitsQuiet && System.nanoTime() - grownNanos > QUIET_NANOS;
                awaitsQuiet &= !quiet;
                return quiet && isWhole() && take(filled, filled) ? Step.LINE : Step.NOTHING_YET;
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
    private boolean take(int stop, int next) {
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
        chain = HASHER.hashLongLongToLong(chain, HASHER.hashBytesToLong(bytes, from, to - from));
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
        if (bytes.length - SLACK - filled < USUAL_BYTES / 4) {
            int size = Math.min(JsonLimits.MAX_ROW_BYTES + USUAL_BYTES, Math.max(USUAL_BYTES, 2 * rest)) + SLACK;
            byte[] room = size == bytes.length ? bytes : new byte[size];
            System.arraycopy(bytes, unread, room, 0, rest);
            bytes = room;
            scanned -= unread;
            filled = rest;
            unread = 0;
        }
        int read = supply.read(bytes, filled, Math.min(USUAL_BYTES, bytes.length - SLACK - filled));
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
    long chain() {
        return chain;
    }

    /** Whether the bytes after the last line break may yet turn out to be a line. */
    boolean isUnsettled() {
        return awaitsQuiet && unread < filled;
    }

    /** Whether the line has no line break after it, and is no whole value, as when it is still being written. */
    boolean isUnfinished() {
        return ended && !EventReader.isJson(bytes, keyEnd < 0 ? start : keyEnd + 1, end);
    }

    /** Whether it has ended on a part of a line, whose rest it will never see. */
    boolean lostItsEnd() {
        return lostItsEnd;
    }

    long position() {
        return supply.position();
    }

    @Override
    public void close() {
        supply.close();
    }
}
