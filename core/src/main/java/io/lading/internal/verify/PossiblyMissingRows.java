package io.lading.internal.verify;

import io.lading.internal.row.Row;
import io.lading.internal.row.RowBlock;
import io.lading.internal.row.RowStream;
import io.lading.internal.row.sort.Sorter;
import io.lading.internal.value.WireBuffer;
import java.nio.ByteBuffer;
import java.util.function.Consumer;

/** Input rows that one comparison finds missing, and that another may yet find. Any number fit, as they are sorted. */
public final class PossiblyMissingRows implements AutoCloseable {
    private static final byte FOUND = 0;
    private static final byte MISSING = 1;

    private final Sorter sorter;
    private final ByteBuffer position = ByteBuffer.allocate(Long.BYTES);
    private final WireBuffer key = new WireBuffer(Long.BYTES + 1);
    private final WireBuffer values = new WireBuffer(256);
    private final RowBlock block = new RowBlock(256);
    private final Row view = new Row();
    private boolean any;

    public PossiblyMissingRows(Sorter sorter) {
        this.sorter = sorter;
    }

    public void add(Row input) {
        any = true;
        addEntry(input, MISSING);
    }

    public void markFound(Row input) {
        addEntry(input, FOUND);
    }

    public boolean isEmpty() {
        return !any;
    }

    private void addEntry(Row input, byte state) {
        key.setLength(0);
        key.append(position.putLong(0, input.position()).array());
        key.append(state);
        values.setLength(0);
        values.append(input.bytes(), input.valuesStart(), input.valuesEnd());
        block.clear();
        block.add(input.layout(), input.position(), input.line(), key, values);
        sorter.add(block.get(0, view));
    }

    /** Passes on those that no comparison found, in the input's order. */
    public void forEachMissing(Consumer<Row> missing) {
        long found = -1;
        try (RowStream rows = sorter.sorted()) {
            for (Row row = rows.next(); row != null; row = rows.next()) {
                if (row.bytes()[row.valuesStart() - 1] == FOUND) {
                    found = row.position();
                } else if (row.position() != found) {
                    missing.accept(row);
                }
            }
        }
    }

    @Override
    public void close() {
        sorter.close();
    }
}
