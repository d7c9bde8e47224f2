package io.lading.internal.formats.xlsx;

/** The columns that hold values, from {@code first} up to but not including {@code end}. */
record SheetColumnRange(int first, int end) {
    static final SheetColumnRange EMPTY = new SheetColumnRange(0, 0);

    int width() {
        return end - first;
    }

    boolean holds(SheetRows.Row row) {
        return row.firstColumn() >= first && row.lastColumn() < end;
    }

    SheetColumnRange with(SheetRows.Row row) {
        return new SheetColumnRange(
                width() == 0 ? row.firstColumn() : Math.min(first, row.firstColumn()),
                Math.max(end, row.lastColumn() + 1));
    }
}
