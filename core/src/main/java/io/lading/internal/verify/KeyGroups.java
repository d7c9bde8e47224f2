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
    /** Receives each key's rows in the order that they were added. A row is valid only during the call. */
    public interface Reader {
        default void first(Row row) {}

        /** Returns whether {@code row} is to stand for the key from now on, in place of {@code held}. */
        boolean repeat(Row held, Row row);
    }

    private final CompareRequest request;
    private final RowLayouts layouts;
    private final Sorter sorter;
    private final JoinKey joinKey;
    private final InputSide input;
    private final NullKeyFilter hasKey;

    public KeyGroups(Session session, CompareRequest request, RowLayouts layouts, Sorter sorter) {
        this.request = request;
        this.layouts = layouts;
        this.sorter = sorter;
        joinKey = new JoinKey(session, request, layouts);
        input = new InputSide(session, joinKey, layouts, sorter);
        hasKey = new NullKeyFilter(request.table(), request.key(), layouts);
    }

    /** A row that Lading refused, or whose key has a NULL in it, belongs to no group. */
    public void add(Row row) {
        if (row.layout() != Row.REJECTED && hasKey.test(row)) {
            input.add(row);
        }
    }

    public void read(StepProgress progress, Reader reader) {
        input.flush();
        RowBlock block = new RowBlock(256);
        Row held = new Row();
        progress.drain(sorter.sorted(), row -> {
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

    public boolean hasRepeats(StepProgress progress) {
        AtomicBoolean found = new AtomicBoolean();
        read(progress, (held, row) -> {
            found.set(true);
            return false;
        });
        return found.get();
    }

    /** The first of the request's columns that only one of two rows has, or in which they differ; or null. */
    public @Nullable String difference(Row one, Row other) {
        List<String> ones = layouts.get(one.layout()).names();
        List<String> others = layouts.get(other.layout()).names();
        return request.columns().stream()
                .filter(column -> one.layout() != other.layout() && ones.contains(column) != others.contains(column))
                .findFirst()
                .orElseGet(() -> joinKey.difference(one, other, true));
    }

    /** Whether a row's {@code --newer} value is greater than another's. */
    public boolean isNewer(Row row, Row other) {
        return request.newer() != null && joinKey.isNewer(row, other);
    }

    @Override
    public void close() {
        sorter.close();
    }
}
