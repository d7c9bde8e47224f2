package io.lading.internal.write.sql;

import io.lading.internal.row.Row;
import io.lading.internal.row.RowBlock;
import io.lading.internal.row.RowLayout;
import java.util.Arrays;
import java.util.BitSet;

/** Some of a chunk's rows, all of one layout, in writing order. */
public final class Slice {
    private final RowBlock block;
    private final int[] indexes;
    private final RowLayout layout;
    private final Row view = new Row();

    private Slice(RowBlock block, int[] indexes, RowLayout layout) {
        this.block = block;
        this.indexes = indexes;
        this.layout = layout;
    }

    static Slice of(RowBlock block, int from, int to, RowLayout layout) {
        int[] indexes = new int[to - from];
        Arrays.setAll(indexes, i -> from + i);
        return new Slice(block, indexes, layout);
    }

    int size() {
        return indexes.length;
    }

    public RowLayout layout() {
        return layout;
    }

    /** Valid until the next call. */
    public Row row(int index) {
        return row(index, view);
    }

    Row row(int index, Row into) {
        return block.get(indexes[index], into);
    }

    int largestRowBytes() {
        int largest = 0;
        for (int index = 0; index < size(); index++) {
            largest = Math.max(largest, row(index).size());
        }
        return largest;
    }

    /** The most bytes that a row has for one of its values, and at least 1. */
    int longestValue(int value) {
        int longest = 1;
        for (int index = 0; index < size(); index++) {
            Row row = row(index);
            int from = row.startOfValue(value);
            longest = Math.max(longest, row.endOfValue(from) - from);
        }
        return longest;
    }

    Slice part(int from, int to) {
        return new Slice(block, Arrays.copyOfRange(indexes, from, to), layout);
    }

    Slice only(BitSet kept) {
        return new Slice(block, kept.stream().map(index -> indexes[index]).toArray(), layout);
    }

    Slice without(BitSet dropped) {
        BitSet kept = (BitSet) dropped.clone();
        kept.flip(0, size());
        return only(kept);
    }
}
