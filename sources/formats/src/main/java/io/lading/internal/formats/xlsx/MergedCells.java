package io.lading.internal.formats.xlsx;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Says which cells lie hidden under a merged one. Writers may leave values there. It is asked row after row. */
final class MergedCells {
    /** Rows count from 1 and columns from 0. Both ends are included. */
    record Range(int firstRow, int firstColumn, int lastRow, int lastColumn) {
        /** From a reference such as A1:C2. */
        static Range of(String reference) {
            String[] corners = reference.replace("$", "").split(":", 2);
            String last = corners[corners.length - 1];
            return new Range(rowOf(corners[0]), SheetRows.columnOf(corners[0]), rowOf(last), SheetRows.columnOf(last));
        }

        private static int rowOf(String address) {
            return Integer.parseInt(address.replaceFirst("^\\D+", ""));
        }
    }

    private final List<Range> ranges;

    /** The ranges that have begun, by first column. They never overlap, so one that a later one covers has ended. */
    private final NavigableMap<Integer, Range> begun = new TreeMap<>();

    private int next;

    MergedCells(List<Range> ranges) {
        this.ranges =
                ranges.stream().sorted(Comparator.comparingInt(Range::firstRow)).toList();
    }

    boolean hides(int row, int column) {
        for (; next < ranges.size() && ranges.get(next).firstRow <= row; next++) {
            Range range = ranges.get(next);
            begun.tailMap(range.firstColumn, true)
                    .headMap(Math.max(range.firstColumn, range.lastColumn), true)
                    .clear();
            begun.put(range.firstColumn, range);
        }
        Map.Entry<Integer, Range> nearest = begun.floorEntry(column);
        if (nearest == null) {
            return false;
        }
        Range range = nearest.getValue();
        return row <= range.lastRow
                && column <= range.lastColumn
                && (row > range.firstRow || column > range.firstColumn);
    }
}
