package io.lading.connect;

import io.lading.RefusedException;
import io.lading.connect.JdbcRules.KeyMode;
import io.lading.stream.EventPosition;
import io.lading.stream.spi.BoundedCache;
import io.lading.stream.spi.ChangeEvent;
import io.lading.stream.spi.EventField;
import io.lading.stream.spi.RowChange;
import io.lading.stream.spi.RowImage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Rewrites events as a JDBC sink's settings ask. One thread uses it. */
final class JdbcEventTransform {
    private static final String DELETED = "__deleted";
    private static final int MAX_LAYOUTS = 2000;

    /** The fields of a new image, and the indexes in the old one of those that come from it. */
    private record Selection(List<EventField> fields, List<Integer> indexes) {}

    private final JdbcRules rules;
    private final String database;
    private final Consumer<String> note;
    private final RowImage.Builder cells = new RowImage.Builder();
    private final BoundedCache<List<EventField>, Selection> keySelections = BoundedCache.byIdentity(MAX_LAYOUTS);

    /** By the row's fields, and then by the topic and the key's fields. */
    private final BoundedCache<List<EventField>, Map<List<?>, Selection>> rowSelections =
            BoundedCache.byIdentity(MAX_LAYOUTS);

    JdbcEventTransform(JdbcRules rules, String database, Consumer<String> note) {
        this.rules = rules;
        this.database = database;
        this.note = note;
    }

    ChangeEvent adjust(ChangeEvent event, String topic) {
        if (event.changes().isEmpty()) {
            return event;
        }
        List<RowChange> changes = new ArrayList<>();
        for (RowChange change : event.changes()) {
            RowImage key = key(change.key());
            RowImage row = row(change.row(), key, topic);
            RowChange.Kind kind = change.kind();
            if (kind == RowChange.Kind.DELETE && !rules.deletes()) {
                if (!has(row, DELETED)) {
                    return skipped(event.position(), topic);
                }
                note.accept("Rows of topic " + topic + " that are marked " + DELETED + " are written with that mark."
                        + " delete.enabled=true deletes them.");
                kind = RowChange.Kind.WRITE;
            }
            changes.add(new RowChange(kind, row, key, change.before(), change.added(), change.facts()));
        }
        RowChange first = changes.get(0);
        RowImage keyed = rules.keyMode() == KeyMode.RECORD_VALUE ? first.row() : first.key();
        List<String> keyFields = rules.keyFields().isEmpty()
                ? keyed.fields().stream().map(EventField::name).toList()
                : rules.keyFields();
        return ChangeEvent.of(event.position(), table(event, topic), keyFields, changes);
    }

    ChangeEvent skipped(EventPosition position, String topic) {
        note.accept("A delete in topic " + topic + " was skipped, so its row stays; further ones are only counted."
                + " delete.enabled=true applies them.");
        return ChangeEvent.skipped(position);
    }

    private String table(ChangeEvent event, String topic) {
        String format = rules.dottedFormat();
        if (format == null || topic.indexOf('.') < 0 || !format.contains("${topic}")) {
            return event.table();
        }
        String name = format.replace("${topic}", topic);
        if (!name.startsWith(database + ".") || name.indexOf('.', database.length() + 1) >= 0) {
            throw new RefusedException("By table.name.format, topic " + topic + " goes to " + name + ", which is no"
                    + " table of database " + database
                    + ". Name the table there, or rename the topic with a transform.");
        }
        return name.substring(database.length() + 1);
    }

    private RowImage key(RowImage key) {
        if (rules.keyFields().isEmpty()) {
            return key;
        }
        Selection selection =
                keySelections.get(key.fields(), fields -> select(List.of(), fields, rules.keyFields()::contains));
        return project(key, selection);
    }

    /** The record's key comes first, and overrules the fields of its name. */
    private RowImage row(RowImage row, RowImage key, String topic) {
        Selection selection = rowSelections
                .get(row.fields(), fields -> new HashMap<>())
                .computeIfAbsent(
                        List.of(topic, key.fields()),
                        unknown ->
                                select(key.fields(), row.fields(), name -> !has(key, name) && isWanted(name, topic)));
        for (int index = 0; index < key.fields().size(); index++) {
            copy(key, index);
        }
        return project(row, selection);
    }

    private boolean isWanted(String field, String topic) {
        return (rules.keyMode() == KeyMode.RECORD_VALUE && rules.keyFields().contains(field))
                || rules.fields().keeps(field, topic);
    }

    /** Fields such as {@code __op} are columns like any other, but for the mark of a delete that is applied. */
    private Selection select(List<EventField> leading, List<EventField> fields, Predicate<String> wanted) {
        List<Integer> indexes = IntStream.range(0, fields.size())
                .filter(index -> wanted.test(fields.get(index).name()))
                .boxed()
                .toList();
        List<EventField> selected = new ArrayList<>(leading);
        for (int index : indexes) {
            EventField field = fields.get(index);
            selected.add(new EventField(
                    field.name(),
                    field.sqlType(),
                    rules.deletes() && field.name().equals(DELETED)));
        }
        return new Selection(selected, indexes);
    }

    private RowImage project(RowImage image, Selection selection) {
        for (int index : selection.indexes()) {
            copy(image, index);
        }
        return cells.build(selection.fields());
    }

    private void copy(RowImage image, int index) {
        cells.add(image.kind(index), image.bytes(), image.start(index), image.end(index));
    }

    private static boolean has(RowImage image, String name) {
        return image.fields().stream().anyMatch(field -> field.name().equals(name));
    }
}
