package io.lading.internal.verify;

import io.lading.internal.row.Row;
import io.lading.internal.row.RowBlock;
import io.lading.internal.row.RowLayouts;
import io.lading.internal.row.StepProgress;
import io.lading.internal.row.sort.Sorter;
import io.lading.internal.server.Session;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Brings together the input rows whose keys the server holds equal. Any number fit, as they are sorted. */
public final class KeyGroups implements AutoCloseable {
    /** Hears each key's rows in the order that they were added. A row is valid only during the call. */
    public interface Reader {
        default void first(Row row) {}

        /** Returns whether {@code row} is to stand for the key from now on, in place of {@code held}. */
        boolean repeat(Row held, Row row);
    }

    private final CompareRequest question;
    private final RowLayouts shapes;
    private final Sorter sorter;
    private final JoinKey pairing;
    private final InputSide input;
    private final NullKeyFilter hasKey;

    public KeyGroups(Session session, CompareRequest question, RowLayouts shapes, Sorter sorter) {
        this.question = question;
        this.shapes = shapes;
        this.sorter = sorter;
        pairing = new JoinKey(session, question, shapes);
        input = new InputSide(session, pairing, shapes, sorter);
        hasKey = new NullKeyFilter(question.table(), question.key(), shapes);
    }

    /** A row that Lading refused, or whose key has a NULL in it, belongs to no group. */
    public void add(Row row) {
        if (row.shape() != Row.REJECTED && hasKey.test(row)) {
            input.add(row);
        }
    }

    public void read(StepProgress meter, Reader reader) {
        input.flush();
        RowBlock block = new RowBlock(256);
        Row held = new Row();
        meter.drain(sorter.sorted(), row -> {
            if (JoinKey.isByContent(row)) {
                return;
            }
            boolean isFirst = block.count() == 0 || row.compareKey(held) != 0;
            if (isFirst) {
                reader.first(row);
            }
            if (isFirst || reader.repeat(held, row)) {
                block.clear();
                block.add(row);
                block.get(0, held);
            }
        });
    }

    public boolean hasRepeats(StepProgress meter) {
        AtomicBoolean found = new AtomicBoolean();
        read(meter, (held, row) -> {
            found.set(true);
            return false;
        });
        return found.get();
    }

    /** The first of the question's columns that only one of two rows has, or in which they differ; or null. */
    public @Nullable String difference(Row one, Row other) {
        List<String> ones = shapes.get(one.shape()).names();
        List<String> others = shapes.get(other.shape()).names();
        return question.columns().stream()
                .filter(column -> one.shape() != other.shape() && ones.contains(column) != others.contains(column))
                .findFirst()
                .orElseGet(() -> pairing.difference(one, other, true));
    }

    /** Whether a row's {@code --newer} value is greater than another's. */
    public boolean isNewer(Row row, Row other) {
        return question.newer() != null && pairing.isNewer(row, other);
    }

    @Override
    public void close() {
        sorter.close();
    }
}
