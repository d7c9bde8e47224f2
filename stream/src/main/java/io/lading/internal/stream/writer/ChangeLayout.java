package io.lading.internal.stream.writer;

import io.lading.Mode;
import io.lading.internal.row.Excerpt;
import io.lading.internal.row.RowEncoding;
import io.lading.internal.server.Column;
import io.lading.internal.server.Sql;
import io.lading.internal.server.Table;
import io.lading.internal.value.Codecs;
import io.lading.spi.CellKind;
import io.lading.spi.Operation;
import io.lading.stream.spi.ChangeEvent;
import io.lading.stream.spi.RowChange;
import io.lading.stream.spi.RowImage;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Puts the cells of a change into the slots of its table's columns, one change at a time. One thread uses it. */
final class ChangeLayout {
    /** An event that cannot be laid out as rows. */
    static final class Unfit extends Exception {
        private static final long serialVersionUID = 1L;

        final transient ChangeEvent.Fault fault;

        Unfit(@Nullable String field, String reason, String remedy) {
            this(field, null, reason, remedy);
        }

        Unfit(@Nullable String field, @Nullable String value, String reason, String remedy) {
            super(reason, null, false, false);
            fault = new ChangeEvent.Fault(field, value, reason, remedy);
        }
    }

    final Slots slots;

    /** The row to write, or to delete. */
    final EventRow row;

    /** Where that row was before, if it has moved. */
    final EventRow oldKey;

    private final StreamJob job;
    private final String table;
    private final List<String> columns;

    /** The slots that tell a row's key: for a generated column, those that it is computed from. */
    private final int[] key;

    /** The slots of the key's own columns. Only a delete fills a generated one. */
    private final int[] namedKey;

    private final BitSet generated = new BitSet();
    private final int[] nullWhenMissing;
    private final BitSet unsent = new BitSet();
    private final BitSet nullable = new BitSet();
    private final List<Column> uncheckedColumns;
    private final boolean keyIsDocumentId;

    ChangeLayout(StreamJob job, Table table, RowEncoding encoding, List<String> keyColumns) {
        this.job = job;
        this.table = table.name();
        columns = encoding.input().columns();
        slots = new Slots(
                job.columns(),
                columns,
                table.columns().stream()
                        .filter(Column::generated)
                        .map(Column::name)
                        .filter(column -> !columns.contains(column))
                        .toList());
        key = table.expressions().inputsOf(keyColumns).stream()
                .mapToInt(columns::indexOf)
                .toArray();
        namedKey = keyColumns.stream().mapToInt(columns::indexOf).toArray();
        IntStream.of(namedKey)
                .filter(slot -> slot >= 0 && table.expressions().isGenerated(columns.get(slot)))
                .forEach(generated::set);
        // Sparse rows that are only inserted keep one shape this way.
        Set<String> defaulting = job.mode() == Mode.APPEND ? table.columnsDefaultingToNull() : Set.of();
        nullWhenMissing = table.columns().stream()
                .filter(column -> defaulting.contains(column.name())
                        || (job.missingIsNull() && column.nullable() && Slots.canBeFed(job.columns(), column.name())))
                .mapToInt(column -> columns.indexOf(column.name()))
                .filter(slot -> slot >= 0 && !generated.get(slot))
                .toArray();
        IntStream.range(0, columns.size())
                .filter(slot -> encoding.codec(columns.get(slot)).column().nullable())
                .forEach(nullable::set);
        uncheckedColumns = table.columns().stream()
                .filter(column -> !Codecs.canCheck(column.type()))
                .toList();
        keyIsDocumentId = keyColumns.equals(List.of("_id"));
        row = new EventRow(columns.size());
        oldKey = new EventRow(columns.size());
    }

    KeyChangeTracker newKeyChangeTracker() {
        return new KeyChangeTracker(slots, key);
    }

    Operation layDelete(RowChange change, boolean amongEqualRows) throws Unfit {
        if (key.length == 0) {
            throw new Unfit(null, "Table " + table + " has no key for a delete to go by.", "Give it a primary key.");
        }
        row.clear();
        unsent.clear();
        layKey(change.added(), row);
        layKey(change.key(), row);
        layKey(change.row(), row);
        if (amongEqualRows) {
            layKnown(change.row(), row);
            layMissingAsNull();
            requireKey(true);
            return Operation.DELETE_ONE;
        }
        if (keyIsDocumentId && row.lacks(key[0]) && isDocumentKey(change.key())) {
            row.put(key[0], change.key(), 0);
        }
        if (generated.isEmpty() || IntStream.of(key).noneMatch(row::lacks) || !layGeneratedKey(change)) {
            requireKey(false);
        }
        return Operation.DELETE;
    }

    /** For a delete that has only the key's columns. False unless it has them all. */
    private boolean layGeneratedKey(RowChange change) {
        layKey(change.key(), row, namedKey);
        layKey(change.row(), row, namedKey);
        return IntStream.of(namedKey).allMatch(row::hasValue);
    }

    /** Debezium's key for a MongoDB document calls its {@code _id} "id". */
    private static boolean isDocumentKey(RowImage key) {
        return key.fields().size() == 1 && key.fields().get(0).name().equals("id");
    }

    Operation layWrite(RowChange change, boolean keyMayBeNull) throws Unfit {
        row.clear();
        unsent.clear();
        lay(change.added());
        if (change.facts().keyOverrulesRow()) {
            layKey(change.key(), row);
        }
        lay(change.row());
        lay(change.key());
        if (job.mode() != Mode.APPEND) {
            // A minimal row image names the key only among the earlier values.
            layKey(change.before(), row);
        }
        layMissingAsNull();
        if (job.mode() != Mode.APPEND) {
            requireKey(keyMayBeNull);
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

    private void layMissingAsNull() {
        for (int slot : nullWhenMissing) {
            if (row.lacks(slot) && !unsent.get(slot)) {
                row.putNull(slot);
            }
        }
    }

    /** Lays out the row as it was before an update, in the place of its old key. */
    void layOldRow(RowChange change) {
        oldKey.clear();
        layKey(change.added(), oldKey);
        layKnown(change.before(), oldKey);
        for (int slot = 0; slot < columns.size(); slot++) {
            if (oldKey.lacks(slot) && !row.lacks(slot)) {
                oldKey.put(slot, row);
            }
        }
    }

    /** Fills the empty slots from an old row, whose fields need no columns. */
    private void layKnown(RowImage image, EventRow into) {
        int[] targets = slots.of(image.fields());
        for (int field = 0; field < targets.length; field++) {
            if (targets[field] >= 0 && !generated.get(targets[field]) && into.lacks(targets[field])) {
                into.put(targets[field], image, field);
            }
        }
    }

    /** One field alone is more likely the key of a minimal row image, unless the table has no other. */
    boolean isAllKey(RowImage image) {
        return (key.length > 1 || columns.size() == 1)
                && IntStream.of(slots.of(image.fields()))
                        .allMatch(slot -> slot < 0 || IntStream.of(key).anyMatch(part -> part == slot));
    }

    /** Fills the slots that are still empty. */
    private void lay(RowImage image) throws Unfit {
        if (image.fields().isEmpty()) {
            return;
        }
        int[] targets = slots.of(image.fields());
        for (int field = 0; field < targets.length; field++) {
            int slot = targets[field];
            CellKind kind = image.kind(field);
            if (slot == Slots.HOMELESS) {
                requireNeedsNoColumn(image, field);
            }
            if (slot >= 0 && row.lacks(slot)) {
                if (!generated.get(slot)) {
                    unsent.set(slot, kind == CellKind.ABSENT);
                    row.put(slot, image, field);
                }
            } else if (slot >= 0 && isFedTwice(targets, field)) {
                throw new Unfit(
                        image.fields().get(field).name(),
                        "Two of the event's fields feed column \"" + columns.get(slot) + "\".",
                        "Exclude one of them.");
            }
        }
    }

    private void requireNeedsNoColumn(RowImage image, int place) throws Unfit {
        String field = image.fields().get(place).name();
        String name = uncheckedColumns.isEmpty() ? null : Slots.columnName(job.columns(), field);
        for (Column column : uncheckedColumns) {
            if (name != null && Sql.sameName(name, column.name())) {
                throw new Unfit(
                        field,
                        shown(image, place),
                        "Column \"" + column.name() + "\" has the type "
                                + column.type().sql() + ", whose values Lading cannot check.",
                        "Leave the field out with --exclude " + field
                                + ", or send it to a JSON column with --map COLUMN=" + field + ".");
            }
        }
        if (image.kind(place) != CellKind.NULL) {
            throw new Unfit(
                    field,
                    shown(image, place),
                    "Table " + table + " has no column that can take this field.",
                    "Add the column, let --evolve add it, or name the field in --map or --exclude.");
        }
    }

    private static @Nullable String shown(RowImage image, int field) {
        return image.kind(field) == CellKind.NULL
                ? null
                : Excerpt.of(image.bytes(), image.start(field), image.end(field));
    }

    private static boolean isFedTwice(int[] targets, int field) {
        for (int earlier = 0; earlier < field; earlier++) {
            if (targets[earlier] == targets[field]) {
                return true;
            }
        }
        return false;
    }

    private void layKey(RowImage image, EventRow into) {
        layKey(image, into, key);
    }

    private void layKey(RowImage image, EventRow into, int[] keySlots) {
        if (image.fields().isEmpty()) {
            return;
        }
        int[] targets = slots.of(image.fields());
        for (int field = 0; field < targets.length; field++) {
            for (int slot : keySlots) {
                if (targets[field] == slot && into.lacks(slot)) {
                    into.put(slot, image, field);
                }
            }
        }
    }

    private void requireKey(boolean mayBeNull) throws Unfit {
        for (int slot : key) {
            if (!row.hasValue(slot)
                    && !((mayBeNull || feedsGenerated(slot)) && !row.lacks(slot) && nullable.get(slot))) {
                throw new Unfit(
                        columns.get(slot),
                        "The event has no value for this column of the key, so it matches no row.",
                        "Name a key that every event has, or map a field to the column.");
            }
        }
    }

    /** Whether the key is only computed from this slot, so that a NULL in it need not be one in the key. */
    private boolean feedsGenerated(int slot) {
        return IntStream.of(namedKey).noneMatch(part -> part == slot);
    }

    /** Lays out the old key. A NULL among the earlier values only shows that the source did not send it. */
    boolean hasMoved(RowChange change) {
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
}
