package io.lading.internal.stream;

import io.lading.Mode;
import io.lading.Reject;
import io.lading.internal.change.Change;
import io.lading.internal.change.Event;
import io.lading.internal.change.Image;
import io.lading.internal.input.CellKind;
import io.lading.internal.input.Operation;
import io.lading.internal.row.Encoding;
import io.lading.internal.row.Row;
import io.lading.internal.row.RowBlock;
import io.lading.internal.row.RowEncoder;
import io.lading.internal.row.Tally;
import io.lading.internal.server.Column;
import io.lading.internal.server.Table;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Checks and encodes the events of one table. One thread uses it. */
final class EventEncoder {
    /** An event that cannot be laid out as rows. */
    private static final class Unfit extends Exception {
        private static final long serialVersionUID = 1L;

        private final transient Event.Fault fault;

        Unfit(@Nullable String field, String reason, String remedy) {
            super(reason, null, false, false);
            fault = new Event.Fault(field, null, reason, remedy);
        }
    }

    private final StreamJob job;
    private final String table;
    private final List<String> columns;
    private final Slots slots;
    private final int[] key;
    private final int[] nullWhenMissing;
    private final RowEncoder encoder;
    private final LaidRow row;
    private final LaidRow oldKey;
    private final Row view = new Row();
    private final BitSet unsent = new BitSet();

    EventEncoder(StreamJob job, Table table, Encoding encoding, List<String> keyColumns) {
        this.job = job;
        this.table = table.name();
        columns = encoding.input().columns();
        slots = new Slots(
                job.columns(),
                columns,
                table.columns().stream()
                        .filter(Column::generated)
                        .map(Column::name)
                        .toList());
        key = keyColumns.stream().mapToInt(columns::indexOf).toArray();
        // Sparse rows that are only inserted keep one shape this way.
        Set<String> defaulting = job.mode() == Mode.APPEND ? table.columnsDefaultingToNull() : Set.of();
        nullWhenMissing = table.columns().stream()
                .filter(column -> defaulting.contains(column.name())
                        || (job.missingIsNull() && column.nullable() && Slots.canBeFed(job.columns(), column.name())))
                .mapToInt(column -> columns.indexOf(column.name()))
                .filter(slot -> slot >= 0)
                .toArray();
        encoder = new RowEncoder(encoding);
        row = new LaidRow(columns.size());
        oldKey = new LaidRow(columns.size());
    }

    /**
     * Appends an event's rows: one for each change, and before it one with the old key if the row has moved.
     *
     * @return why the event is bad, in which case nothing is appended
     */
    @Nullable
    Reject encode(Event event, RowBlock block) {
        int rowsBefore = block.count();
        try {
            for (Change change : event.changes()) {
                if (change.kind() == Change.Kind.DELETE) {
                    layDelete(change);
                    append(row, Operation.DELETE, event, block);
                } else if (change.kind() == Change.Kind.WRITE) {
                    Operation operation = layWrite(change);
                    if (job.mode() != Mode.APPEND && hasMoved(change)) {
                        append(oldKey, Operation.MOVE, event, block);
                    }
                    append(row, operation, event, block);
                }
            }
        } catch (Unfit unfit) {
            block.truncate(rowsBefore);
            return unfit.fault.at(event.origin());
        }
        for (int index = rowsBefore; index < block.count(); index++) {
            if (block.get(index, view).shape() == Row.REJECTED) {
                Reject reject = view.reject(event.origin().source());
                block.truncate(rowsBefore);
                return reject;
            }
        }
        return null;
    }

    private void append(LaidRow laid, Operation operation, Event event, RowBlock block) {
        laid.describe(operation, event.origin().line());
        encoder.append(laid, 0, block);
    }

    private void layDelete(Change change) throws Unfit {
        if (key.length == 0) {
            throw new Unfit(null, "Table " + table + " has no key for a delete to go by.", "Give it a primary key.");
        }
        row.clear();
        layKey(change.added(), row);
        layKey(change.key(), row);
        layKey(change.row(), row);
        requireKey();
    }

    private Operation layWrite(Change change) throws Unfit {
        row.clear();
        unsent.clear();
        lay(change.added());
        lay(change.row());
        lay(change.key());
        if (job.mode() != Mode.APPEND) {
            // A minimal row image names the key only among the earlier values.
            layKey(change.before(), row);
            requireKey();
        }
        for (int slot : nullWhenMissing) {
            if (row.lacks(slot) && !unsent.get(slot)) {
                row.putNull(slot);
            }
        }
        if (unsent.isEmpty()) {
            return Operation.WRITE;
        }
        if (job.mode() == Mode.APPEND) {
            throw new Unfit(
                    columns.get(unsent.nextSetBit(0)),
                    "The source did not send this value, so a new row cannot have it.",
                    "Have the source send whole rows (REPLICA IDENTITY FULL), or leave the field out.");
        }
        return Operation.AMEND;
    }

    /** Fills the slots that are still empty. */
    private void lay(Image image) throws Unfit {
        if (image.fields().isEmpty()) {
            return;
        }
        int[] targets = slots.of(image.fields());
        for (int field = 0; field < targets.length; field++) {
            int slot = targets[field];
            CellKind kind = image.kind(field);
            if (slot == Slots.HOMELESS && kind != CellKind.NULL) {
                throw new Unfit(
                        image.fields().get(field).name(),
                        "Table " + table + " has no column that can take this field.",
                        "Add the column, let --evolve add it, or name the field in --map or --exclude.");
            }
            if (slot >= 0 && row.lacks(slot)) {
                unsent.set(slot, kind == CellKind.ABSENT);
                row.put(slot, image, field);
            } else if (slot >= 0 && isFedTwice(targets, field)) {
                throw new Unfit(
                        image.fields().get(field).name(),
                        "Two of the event's fields feed column \"" + columns.get(slot) + "\".",
                        "Exclude one of them.");
            }
        }
    }

    private static boolean isFedTwice(int[] targets, int field) {
        for (int earlier = 0; earlier < field; earlier++) {
            if (targets[earlier] == targets[field]) {
                return true;
            }
        }
        return false;
    }

    private void layKey(Image image, LaidRow into) {
        if (image.fields().isEmpty()) {
            return;
        }
        int[] targets = slots.of(image.fields());
        for (int field = 0; field < targets.length; field++) {
            for (int slot : key) {
                if (targets[field] == slot && into.lacks(slot)) {
                    into.put(slot, image, field);
                }
            }
        }
    }

    private void requireKey() throws Unfit {
        for (int slot : key) {
            if (!row.hasValue(slot)) {
                throw new Unfit(
                        columns.get(slot),
                        "The event has no value for this column of the key, so it matches no row.",
                        "Name a key that every event has, or map a field to the column.");
            }
        }
    }

    /** Lays out the old key. A NULL among the earlier values only shows that the source did not send it. */
    private boolean hasMoved(Change change) {
        if (change.before().fields().isEmpty()) {
            return false;
        }
        oldKey.clear();
        layKey(change.added(), oldKey);
        layKey(change.before(), oldKey);
        boolean moved = false;
        for (int slot : key) {
            if (oldKey.hasValue(slot)) {
                moved |= !oldKey.hasSameCell(slot, row);
            } else {
                oldKey.put(slot, row);
            }
        }
        return moved;
    }

    /** Whether, since the last call, it has met a field with no column for the first time, even one that is NULL. */
    boolean takeNewField() {
        return slots.takeNewHomeless();
    }

    /** What it has seen since the last call; null if nothing of note. */
    @Nullable
    Tally takeTally() {
        Tally tally = encoder.takeTally();
        for (String note : slots.takeNotes()) {
            tally = tally == null ? new Tally() : tally;
            tally.note(note);
        }
        return tally;
    }
}
