package io.lading.internal.load.inspect;

import io.lading.internal.row.Row;
import io.lading.internal.row.RowBlock;
import io.lading.internal.row.RowEncoding;
import io.lading.internal.row.RowLayout;
import io.lading.internal.row.StepProgress;
import io.lading.internal.server.ForeignKey;
import io.lading.internal.value.WireBuffer;
import io.lading.internal.verify.KeyGroups;
import io.lading.spi.Operation;
import java.util.List;
import java.util.function.Consumer;

/**
 * For a foreign key into its own table, finds the input's rows whose parent no earlier row of the input brings. Parents'
 * keys and children's references are sorted together, so an orphan is a reference with no key before it.
 */
final class OwnParentSearch implements AutoCloseable {
    private final RowEncoding encoding;
    private final ForeignKey key;
    private final KeyGroups groups;
    private final int parentShape;

    /** Has the parent's columns too, since those are what is sorted by. Its operation only tells it apart. */
    private final int referenceShape;

    private final RowBlock block = new RowBlock(256);
    private final WireBuffer noKey = new WireBuffer(0);
    private final WireBuffer values = new WireBuffer(64);
    private final Row view = new Row();

    /** @param groups by the key's parent columns */
    OwnParentSearch(RowEncoding encoding, ForeignKey key, KeyGroups groups) {
        this.encoding = encoding;
        this.key = key;
        this.groups = groups;
        RowLayout shape = encoding.layoutOf(key.parentColumns());
        parentShape = encoding.layouts().numberOf(shape);
        referenceShape = encoding.layouts().numberOf(new RowLayout(Operation.AMEND, shape.codecs()));
    }

    void addParent(Row row) {
        add(row, key.parentColumns(), parentShape);
    }

    void addChild(Row row) {
        add(row, key.childColumns(), referenceShape);
    }

    private void add(Row row, List<String> columns, int asShape) {
        if (encoding.layouts().get(row.layout()).has(columns)) {
            groups.add(project(row, columns, asShape));
        }
    }

    private Row project(Row row, List<String> columns, int asShape) {
        values.setLength(0);
        for (int index : encoding.layouts().get(row.layout()).indexesOf(columns)) {
            int from = row.startOfValue(index);
            values.append(row.bytes(), from, row.endOfValue(from));
            values.append((byte) '\t');
        }
        values.setLength(values.length() - 1);
        values.append((byte) '\n');
        block.clear();
        block.add(asShape, row.position(), row.line(), noKey, values);
        return block.get(0, view);
    }

    /** Hands over each orphan, as a row that has only the foreign key's columns. */
    void findOrphans(StepProgress progress, Consumer<Row> orphans) {
        int childShape = encoding.layouts().numberOf(encoding.layoutOf(key.childColumns()));
        groups.read(progress, new KeyGroups.Reader() {
            @Override
            public void first(Row row) {
                if (row.layout() == referenceShape) {
                    orphans.accept(project(row, key.parentColumns(), childShape));
                }
            }

            @Override
            public boolean repeat(Row held, Row row) {
                if (held.layout() == referenceShape) {
                    first(row);
                }
                return row.layout() == parentShape;
            }
        });
    }

    @Override
    public void close() {
        groups.close();
    }
}
