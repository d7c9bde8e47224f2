package io.lading.internal.write.sql;

import io.lading.internal.row.Row;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds the rows of a slice that spell a key just as another row does, and need not be sent. */
final class RepeatedKeys {
    private RepeatedKeys() {}

    /** Each row whose key the next row has. */
    static BitSet followedBySameKey(Slice slice, int[] key) {
        BitSet found = new BitSet();
        Row next = new Row();
        for (int index = 0; index + 1 < slice.size(); index++) {
            if (slice.row(index).hasSameValues(slice.row(index + 1, next), key)) {
                found.set(index);
            }
        }
        return found;
    }

    /** All rows of each key but its first, and but its last if that is to be kept too. */
    static BitSet afterTheFirst(Slice slice, int[] key, boolean keepsLast) {
        BitSet found = new BitSet();
        Map<List<ByteBuffer>, Integer> lastByKey = new HashMap<>();
        for (int index = 0; index < slice.size(); index++) {
            Row row = slice.row(index);
            // A key with a NULL in it does not equal itself.
            if (row.hasSameValues(row, key) && lastByKey.put(bytesOf(row, key), index) != null) {
                found.set(index);
            }
        }
        if (keepsLast) {
            lastByKey.values().forEach(found::clear);
        }
        return found;
    }

    private static List<ByteBuffer> bytesOf(Row row, int[] key) {
        List<ByteBuffer> parts = new ArrayList<>(key.length);
        for (int part : key) {
            int from = row.startOfValue(part);
            parts.add(ByteBuffer.wrap(row.bytes(), from, row.endOfValue(from) - from));
        }
        return parts;
    }
}
