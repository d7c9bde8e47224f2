package io.lading.connect;

import io.lading.RefusedException;
import io.lading.connect.JdbcRules.KeyMode;
import io.lading.internal.change.Change;
import io.lading.internal.change.Event;
import io.lading.internal.change.Field;
import io.lading.internal.change.Image;
import io.lading.internal.change.Memo;
import io.lading.internal.change.Origin;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Makes of an event what a JDBC sink's settings ask for. One thread uses it. */
final class JdbcEvents {
    private static final String DELETED = "__deleted";
    private static final int MOST_LAYOUTS = 2000;

    /** The fields of a new image, and the places in the old one of those that come from it. */
    private record Selection(List<Field> fields, List<Integer> places) {}

    private final JdbcRules rules;
    private final String database;
    private final Consumer<String> note;
    private final Image.Builder cells = new Image.Builder();
    private final Memo<List<Field>, Selection> keySelections = Memo.byIdentity(MOST_LAYOUTS);

    /** By the row's fields, and then by the topic and the key's fields. */
    private final Memo<List<Field>, Map<List<?>, Selection>> rowSelections = Memo.byIdentity(MOST_LAYOUTS);

    JdbcEvents(JdbcRules rules, String database, Consumer<String> note) {
        this.rules = rules;
        this.database = database;
        this.note = note;
    }

    Event adjust(Event event, String topic) {
        if (event.changes().isEmpty()) {
            return event;
        }
        List<Change> changes = new ArrayList<>();
        for (Change change : event.changes()) {
            Image key = key(change.key());
            Image row = row(change.row(), key, topic);
            Change.Kind kind = change.kind();
            if (kind == Change.Kind.DELETE && !rules.deletes()) {
                if (!has(row, DELETED)) {
                    return skipped(event.origin(), topic);
                }
                note.accept("Rows of topic " + topic + " that are marked " + DELETED + " are written with that mark."
                        + " delete.enabled=true deletes them.");
                kind = Change.Kind.WRITE;
            }
            changes.add(new Change(kind, row, key, change.before(), change.added(), change.facts()));
        }
        Change first = changes.get(0);
        Image keyed = rules.keyMode() == KeyMode.RECORD_VALUE ? first.row() : first.key();
        List<String> keyFields = rules.keyFields().isEmpty()
                ? keyed.fields().stream().map(Field::name).toList()
                : rules.keyFields();
        return Event.of(event.origin(), table(event, topic), keyFields, changes);
    }

    Event skipped(Origin origin, String topic) {
        note.accept("A delete in topic " + topic + " was skipped, so its row stays; further ones are only counted."
                + " delete.enabled=true applies them.");
        return Event.skipped(origin);
    }

    private String table(Event event, String topic) {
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

    private Image key(Image key) {
        if (rules.keyFields().isEmpty()) {
            return key;
        }
        Selection selection =
                keySelections.get(key.fields(), fields -> select(List.of(), fields, rules.keyFields()::contains));
        return cut(key, selection);
    }

    /** The record's key comes first, and overrules the fields of its name. */
    private Image row(Image row, Image key, String topic) {
        Selection selection = rowSelections
                .get(row.fields(), fields -> new HashMap<>())
                .computeIfAbsent(
                        List.of(topic, key.fields()),
                        unknown ->
                                select(key.fields(), row.fields(), name -> !has(key, name) && isWanted(name, topic)));
        for (int place = 0; place < key.fields().size(); place++) {
            copy(key, place);
        }
        return cut(row, selection);
    }

    private boolean isWanted(String field, String topic) {
        if (rules.keyMode() == KeyMode.RECORD_VALUE && rules.keyFields().contains(field)) {
            return true;
        }
        Predicate<String> names = entry -> entry.equals(field) || entry.equals(topic + ":" + field);
        return (rules.included().isEmpty() || rules.included().stream().anyMatch(names))
                && rules.excluded().stream().noneMatch(names);
    }

    /** Fields such as {@code __op} are columns like any other, but for the mark of a delete that is applied. */
    private Selection select(List<Field> leading, List<Field> fields, Predicate<String> wanted) {
        List<Integer> places = IntStream.range(0, fields.size())
                .filter(place -> wanted.test(fields.get(place).name()))
                .boxed()
                .toList();
        List<Field> selected = new ArrayList<>(leading);
        for (int place : places) {
            Field field = fields.get(place);
            selected.add(new Field(
                    field.name(),
                    field.sqlType(),
                    rules.deletes() && field.name().equals(DELETED)));
        }
        return new Selection(selected, places);
    }

    private Image cut(Image image, Selection selection) {
        for (int place : selection.places()) {
            copy(image, place);
        }
        return cells.build(selection.fields());
    }

    private void copy(Image image, int place) {
        cells.add(image.kind(place), image.bytes(), image.start(place), image.end(place));
    }

    private static boolean has(Image image, String name) {
        return image.fields().stream().anyMatch(field -> field.name().equals(name));
    }
}
