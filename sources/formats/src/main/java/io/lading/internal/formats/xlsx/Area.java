package io.lading.internal.formats.xlsx;

/** The columns that hold values, from {@code first} up to but not including {@code end}. */
record Area(int first, int end) {
    static final Area EMPTY = new Area(0, 0);

    int width() {
        return end - first;
    }

    boolean holds(SheetRows.Row row) {
        return row.firstColumn() >= first && row.lastColumn() < end;
    }

    Area with(SheetRows.Row row) {
        return new Area(
                width() == 0 ? row.firstColumn() : Math.min(first, row.firstColumn()),
                Math.max(end, row.lastColumn() + 1));
    }
}
