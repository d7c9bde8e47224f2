package io.lading.internal.load.references;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A row's value in one column of a key. */
final class KeyValue {
    static final KeyValue NULL = new KeyValue(new byte[0]);

    /** The input leaves the column out. */
    static final KeyValue ABSENT = new KeyValue(new byte[0]);

    /** Only the server will know it. */
    static final KeyValue UNKNOWN = new KeyValue(new byte[0]);

    /** An id that the server assigns: unknown, but no other row has it. */
    static final KeyValue NEW_ID = new KeyValue(new byte[0]);

    final byte[] wire;

    /** Bytes that are equal just where the server holds the values equal. Null if there is no value to compare. */
    byte @Nullable [] comparable;

    KeyValue(byte[] wire) {
        this.wire = wire;
    }

    KeyValue(byte[] wire, byte @Nullable [] comparable) {
        this.wire = wire;
        this.comparable = comparable;
    }

    /** Whether each of these columns has a value that can be compared. */
    static boolean areKnown(KeyValue[] row, int[] columns) {
        for (int column : columns) {
            if (row[column].comparable == null) {
                return false;
            }
        }
        return true;
    }

    static boolean isAmong(KeyValue mark, KeyValue[] row, int[] columns) {
        for (int column : columns) {
            if (row[column] == mark) {
                return true;
            }
        }
        return false;
    }

    /** Whether these columns could equal another row's, with no way to tell. */
    static boolean mayCollide(KeyValue[] row, int[] columns) {
        return !areKnown(row, columns) && !isAmong(NULL, row, columns) && !isAmong(NEW_ID, row, columns);
    }

    static boolean areEqual(KeyValue[] one, KeyValue[] other, int[] columns) {
        for (int column : columns) {
            if (one[column].comparable == null || !Arrays.equals(one[column].comparable, other[column].comparable)) {
                return false;
            }
        }
        return true;
    }

    /** The given values, and those of {@code base} in place of the absent ones. */
    static KeyValue[] merge(KeyValue[] given, KeyValue[] base) {
        KeyValue[] merged = given.clone();
        for (int column = 0; column < merged.length; column++) {
            if (merged[column] == ABSENT) {
                merged[column] = base[column];
            }
        }
        return merged;
    }
}
