package io.lading.internal.evolve;

import io.lading.internal.server.ColumnType;
import org.jspecify.annotations.Nullable;

/** The length that texts or byte strings need. */
final class LengthNeed implements Need {
    /** A longer VARCHAR takes a large share of the 65,535 bytes that a row has. */
    private static final int LONGEST_VARYING = 4096;

    private static final int LONGEST_INDEXED = 768;
    private static final int MOST_BYTES_PER_CHARACTER = 4;

    private final ColumnType type;
    private final boolean indexed;
    private long characters;
    private long bytes;

    LengthNeed(ColumnType type, boolean indexed) {
        this.type = type;
        this.indexed = indexed;
    }

    @Override
    public String widest() {
        return type.isText() ? "longtext" : "longblob";
    }

    @Override
    public void measure(byte[] wire, int from, int to) {
        int length = 0;
        int starts = 0;
        int next = from;
        while (next < to) {
            length++;
            starts += (wire[next] & 0xC0) == 0x80 ? 0 : 1;
            next += wire[next] == '\\' ? 2 : 1;
        }
        // Bytes travel as hex.
        characters = Math.max(characters, type.isText() ? starts : length / 2);
        bytes = Math.max(bytes, type.isText() ? storedBytes(length, starts) : length / 2);
    }

    /** At most; a character set other than UTF-8 may need fewer. */
    private long storedBytes(int utf8Bytes, int count) {
        String set = String.valueOf(type.characterSet());
        if (set.startsWith("utf8")) {
            return utf8Bytes;
        }
        return set.startsWith("latin") || set.equals("ascii") ? count : (long) count * MOST_BYTES_PER_CHARACTER;
    }

    @Override
    public @Nullable String wider() {
        if (type.isLarge() ? bytes <= type.largeBytes() : characters <= type.size()) {
            return null;
        }
        if (!type.isLarge() && characters <= LONGEST_VARYING) {
            long roomy = Long.highestOneBit(characters) * 2;
            long length = Math.min(roomy, indexed && characters <= LONGEST_INDEXED ? LONGEST_INDEXED : LONGEST_VARYING);
            return (type.isText() ? "varchar(" : "varbinary(") + length + ")";
        }
        return ColumnType.largeName(bytes, type.isText());
    }
}
