package io.lading.internal.row;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Any number of encoded rows, in blocks. Unlike one block, it grows without needing room for a copy of itself. */
public final class RowBlockList implements IndexedRows {
    private static final int BLOCK_BYTES = 1 << 20;

    /** No row is shorter than its header, so a block has fewer rows than this many bits can number. */
    private static final int PLACE_BITS = 16;

    private final List<RowBlock> blocks = new ArrayList<>(List.of(new RowBlock(0)));
    private int[] places = new int[16];
    private int count;
    private long byteCount;

    /** Adds a row under another position. */
    public void add(Row row, long position) {
        RowBlock last = blocks.get(blocks.size() - 1);
        if (last.count() > 0 && row.size() > BLOCK_BYTES - last.byteCount()) {
            byteCount += Math.max(0, BLOCK_BYTES - last.byteCount());
            last = new RowBlock(BLOCK_BYTES);
            blocks.add(last);
        }
        if (count == places.length) {
            places = Arrays.copyOf(places, 2 * count);
        }
        places[count++] = ((blocks.size() - 1) << PLACE_BITS) | last.count();
        last.add(row, position);
        byteCount += row.size();
    }

    @Override
    public int count() {
        return count;
    }

    @Override
    public Row get(int index, Row view) {
        int place = places[index];
        return blocks.get(place >>> PLACE_BITS).get(place & ((1 << PLACE_BITS) - 1), view);
    }

    /** The memory that its rows take. */
    public long byteCount() {
        return byteCount;
    }
}
