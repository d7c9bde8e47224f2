package io.lading.internal.stream.writer;

import static java.util.Objects.requireNonNull;

import io.lading.Counts;
import io.lading.Reject;
import io.lading.internal.row.Row;
import io.lading.internal.row.RowBlock;
import io.lading.internal.row.sort.KeyOrder;
import io.lading.internal.write.sql.ChunkApplier;
import io.lading.internal.write.sql.ChunkResult;
import io.lading.stream.spi.ChangeEvent;
import java.util.BitSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Consecutive events of a batch, applied in one transaction as if one at a time. */
final class EventTransaction {
    private final EventBatch batch;
    private final Set<PartitionLease> held;
    private final BitSet done;
    private final int from;
    private final int to;
    private final Function<TableBinding, ChunkApplier> appliers;
    private final Row view = new Row();

    private final NavigableMap<Integer, Reject> refused = new TreeMap<>();
    private final Set<TableBinding> written = new HashSet<>();
    private Counts counts = Counts.ZERO;
    private boolean droppedRows;
    private long removed;
    private long room;

    /** @param done rows that this run has committed and counted already */
    EventTransaction(
            EventBatch batch,
            Set<PartitionLease> held,
            BitSet done,
            int from,
            int to,
            Function<TableBinding, ChunkApplier> appliers) {
        this.batch = batch;
        this.held = held;
        this.done = done;
        this.from = from;
        this.to = to;
        this.appliers = appliers;
    }

    /** Stops once the server has refused more than {@code maxRefused} rows. */
    void apply(long maxRefused) {
        room = maxRefused;
        int first = from;
        for (int index = from; index < to && refused.size() <= room; index++) {
            EventBatch.Entry entry = batch.entries.get(index);
            if (entry.isBarrier() && held.contains(entry.lease())) {
                applySegment(first, index);
                applyAlone(index, entry);
                first = index + 1;
            }
        }
        applySegment(first, to);
    }

    /** Without the events that were refused. */
    Counts counts() {
        return counts;
    }

    /** The tables that it has sent rows to. */
    Set<TableBinding> written() {
        return written;
    }

    long removed() {
        return removed;
    }

    /** The server's reasons, by the events' indexes. */
    NavigableMap<Integer, Reject> refused() {
        return refused;
    }

    /** Whether the transaction holds all that the other events do, and nothing of the refused ones. */
    boolean standsWithoutRefused() {
        return refused.size() <= room
                && !droppedRows
                && refused.keySet().stream()
                        .map(batch.entries::get)
                        .allMatch(entry -> entry.endRow() - entry.firstRow() <= 1);
    }

    private void applySegment(int first, int end) {
        Map<TableBinding, IntStream.Builder> byTable = new LinkedHashMap<>();
        for (EventBatch.Entry entry : batch.entries.subList(first, end)) {
            if (held.contains(entry.lease()) && entry.reject() == null) {
                count(entry.firstRow() == entry.endRow() && entry.position().isMessage() ? 1 : 0);
                for (int row = entry.firstRow(); row < entry.endRow(); row++) {
                    if (batch.appliedBefore.get(row)) {
                        count(1);
                    } else if (!done.get(row)) {
                        byTable.computeIfAbsent(requireNonNull(entry.binding()), binding -> IntStream.builder())
                                .add(row);
                    }
                }
            }
        }
        // A trigger may read or write any table, and a foreign key may reach any that has one.
        boolean triggers = byTable.keySet().stream()
                .anyMatch(binding -> binding.table.triggers().possible());
        boolean links = byTable.keySet().stream().filter(TableBinding::isLinked).count() > 1;
        IntStream.Builder interdependent = IntStream.builder();
        byTable.forEach((binding, rows) -> {
            if (triggers || (links && binding.isLinked())) {
                rows.build().forEach(interdependent);
            } else if (binding.keysAreIndependent && !batch.withInexactKeys.contains(binding)) {
                int[] sorted = KeyOrder.of(batch.rows, rows.build().toArray());
                KeyCompactor compactor = new KeyCompactor(binding, batch.rows, sorted, 0, sorted.length);
                droppedRows |= compactor.dropped() > 0;
                count(compactor.dropped());
                write(binding, compactor.copyTo(new RowBlock(0)));
            } else {
                writeInOrder(rows.build().toArray());
            }
        });
        writeInOrder(interdependent.build().sorted().toArray());
    }

    private void writeInOrder(int[] rows) {
        RowBlock run = new RowBlock(0);
        for (int turn = 0; turn < rows.length; turn++) {
            TableBinding binding = bindingOf(rows[turn]);
            run.add(batch.rows.get(rows[turn], view));
            if (turn + 1 == rows.length || bindingOf(rows[turn + 1]) != binding) {
                write(binding, run);
                run.clear();
            }
        }
    }

    private TableBinding bindingOf(int row) {
        return requireNonNull(batch.entryOf(batch.rows.get(row, view)).binding());
    }

    private void applyAlone(int index, EventBatch.Entry entry) {
        TableBinding binding = requireNonNull(entry.binding());
        if (!entry.truncates()) {
            writeInOrder(IntStream.range(entry.firstRow(), entry.endRow()).toArray());
        } else if (refused.size() <= room) {
            ChunkResult result = appliers.apply(binding).deleteAll();
            removed += result.counts().deleted();
            counts = counts.plus(Counts.ofDeleted(1 - result.rejects().size()));
            result.rejects().forEach(row -> refuse(index, row.reject()));
        }
    }

    private void write(TableBinding binding, RowBlock rows) {
        if (refused.size() <= room) {
            written.add(binding);
            ChunkResult result = appliers.apply(binding).apply(rows, room - refused.size());
            counts = counts.plus(result.counts())
                    .plus(Counts.ofRejected(-result.rejects().size()));
            result.rejects().forEach(row -> refuse((int) row.position(), row.reject()));
        }
    }

    private void refuse(int index, Reject reject) {
        refused.putIfAbsent(
                index,
                new ChangeEvent.Fault(reject.column(), reject.value(), reject.reasonMessage(), reject.remedyMessage())
                        .at(batch.entries.get(index).position()));
    }

    private void count(int skipped) {
        if (skipped > 0) {
            counts = counts.plus(Counts.ofSkipped(skipped));
        }
    }
}
