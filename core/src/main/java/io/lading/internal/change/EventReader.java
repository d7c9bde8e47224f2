package io.lading.internal.change;

import io.lading.internal.change.EventSettings.Deletes;
import io.lading.internal.change.Report.Action;
import io.lading.internal.change.SourceFacts.Statement;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Turns a stream's messages into events. A message that cannot be read becomes a bad event. An event holds nothing of
 * the bytes that it was read from. One thread uses it.
 */
public final class EventReader {
    private static final int MOST_NOTES = 100;
    private static final int MOST_DELETED_KEYS = 10_000;

    private final EventSettings settings;
    private final Consumer<String> note;
    private final Set<String> said = new HashSet<>();

    /** The keys of the deletes whose tombstones have yet to come. */
    private final Set<String> deletedKeys = new HashSet<>();

    private final JsonMessages keys = new JsonMessages();
    private final JsonMessages values = new JsonMessages();
    private final Canal canal = new Canal();
    private final Images images;
    private final Routes routes;
    private final BulkRemovals removals;
    private final Additions additions;

    /**
     * A table template or source type that makes no sense is a wrong call.
     *
     * @param note takes a sentence, once, for each kind of message that is skipped
     */
    public EventReader(EventSettings settings, Consumer<String> note) {
        this.settings = settings;
        this.note = note;
        images = new Images(settings);
        routes = new Routes(settings.table());
        removals = new BulkRemovals(settings, routes);
        additions = new Additions(settings.columns().constants());
    }

    /**
     * Reads a message of JSON, with or without its schema.
     *
     * @param topic empty if there is none
     * @param key backed by an array, as {@code value} is. One that is no JSON counts as a string
     * @param value null for a tombstone
     */
    public Event readJson(Origin origin, String topic, @Nullable ByteBuffer key, @Nullable ByteBuffer value) {
        try {
            return event(origin, topic, key(key), value == null ? Typed.NULL : parse(values, value));
        } catch (Unreadable e) {
            return Event.bad(origin, e.fault);
        }
    }

    /** As {@link #readJson(Origin, String, ByteBuffer, ByteBuffer)}, for a key that is already read. */
    public Event readJsonValue(Origin origin, String topic, Typed key, ByteBuffer value) {
        try {
            return event(origin, topic, key, parse(values, value));
        } catch (Unreadable e) {
            return Event.bad(origin, e.fault);
        }
    }

    /** A key for the methods that take one already read. Bytes that are neither JSON nor text stay bytes. */
    public Typed readKey(ByteBuffer key) {
        try {
            return key(key);
        } catch (Unreadable e) {
            return new Typed(Datum.of(key), ValueSchema.NONE);
        }
    }

    /** Reads a message that a converter has already taken apart. */
    public Event read(Origin origin, String topic, Typed key, Typed value) {
        try {
            return event(origin, topic, key, value);
        } catch (Unreadable e) {
            return Event.bad(origin, e.fault);
        }
    }

    /** Whether a message of JSON changes no row by itself, as a heartbeat or a schema change. */
    public boolean isNotice(ByteBuffer value) {
        try {
            Typed message = parse(values, value);
            return message.datum().isNull()
                    ? settings.format() == EventFormat.DEBEZIUM
                    : report(message, Typed.NULL).action() == Action.NONE;
        } catch (Unreadable e) {
            return false;
        }
    }

    /** Whether the bytes are one whole JSON value. */
    public static boolean isJson(byte[] bytes, int from, int to) {
        try {
            JsonDatum.parse(bytes, from, to);
            return true;
        } catch (Unreadable e) {
            return false;
        }
    }

    /** What it must {@link #recall} after a restart, to go on keeping source tables of one name apart. */
    public String memory() {
        return routes.memory();
    }

    public void recall(String memory) {
        routes.recall(memory);
    }

    private Typed key(@Nullable ByteBuffer key) throws Unreadable {
        if (key == null) {
            return Typed.NULL;
        }
        try {
            return parse(keys, key);
        } catch (Unreadable e) {
            String text =
                    JsonDatum.text(key.array(), key.arrayOffset() + key.position(), key.arrayOffset() + key.limit());
            return new Typed(Datum.of(text), ValueSchema.NONE);
        }
    }

    private static Typed parse(JsonMessages messages, ByteBuffer json) throws Unreadable {
        return messages.read(json.array(), json.arrayOffset() + json.position(), json.arrayOffset() + json.limit());
    }

    private Event event(Origin origin, String topic, Typed givenKey, Typed value) throws Unreadable {
        Typed key = rowKey(givenKey);
        if (value.datum().isNull()) {
            return tombstone(origin, topic, key);
        }
        Report report = report(value, givenKey);
        Source source = report.source();
        DdlRemoval ddl = report.ddl();
        if (ddl != null && settings.deletes() == Deletes.APPLY) {
            BulkRemoval removal = removals.ofDdl(ddl, topic);
            if (removal != null) {
                return Event.removing(origin, removal);
            }
        }
        String subject =
                report.action() == Action.NONE ? report.subject() : ToolTables.subject(settings.format(), report);
        if (subject != null) {
            return skip(origin, subject + " are skipped.");
        }
        if (report.action() == Action.TRUNCATE) {
            return settings.deletes() == Deletes.APPLY
                    ? Event.removing(origin, removals.ofTruncate(source, topic))
                    : skip(origin, "Truncates of " + source.fullName() + " are skipped.");
        }
        String table = routes.table(source, topic);
        if (table == null) {
            throw routes.unrouted();
        }
        routes.admit(table, source);
        if (report.action() == Action.DELETE && settings.deletes() == Deletes.APPLY) {
            ReplicaIdentityCheck.requireKeyIsSent(settings.columns(), report, key.datum());
            if (settings.table() == null || settings.table().contains("${")) {
                noteDelete(key);
            }
        }
        return changes(origin, topic, table, key, report, facts(report, givenKey.datum(), value.datum()));
    }

    private void noteDelete(Typed key) throws Unreadable {
        // A key with a schema names its table.
        if (!key.datum().isNull() && key.schema().name.isEmpty()) {
            if (deletedKeys.size() == MOST_DELETED_KEYS) {
                deletedKeys.clear();
            }
            deletedKeys.add(key.datum().json());
        }
    }

    private SourceFacts facts(Report report, Datum key, Datum message) throws Unreadable {
        Statement statement = switch (report.action()) {
            case INSERT -> Statement.INSERT;
            case SNAPSHOT -> Statement.SNAPSHOT;
            case UPDATE -> Statement.UPDATE;
            case DELETE -> Statement.DELETE;
            case UPSERT, TOMBSTONE, TRUNCATE, NONE -> Statement.UNKNOWN;
        };
        boolean standsAlone =
                !report.rows().isEmpty() && report.rows().get(0).values().datum() == message;
        EventFormat spelling = switch (settings.format()) {
            case DEBEZIUM, DEBEZIUM_FLAT -> EventFormat.DEBEZIUM;
            case DEBEZIUM_EITHER ->
                !standsAlone || Debezium.isFlattened(message) ? EventFormat.DEBEZIUM : EventFormat.PLAIN;
            case MAXWELL -> EventFormat.MAXWELL;
            case CANAL, PLAIN -> EventFormat.PLAIN;
        };
        return new SourceFacts(
                statement,
                report.keyless(),
                standsAlone && contradicts(key, message),
                spelling,
                statement == Statement.DELETE && isFromBinaryLog(report.source()));
    }

    private boolean isFromBinaryLog(Source source) throws Unreadable {
        if (settings.format() == EventFormat.MAXWELL || settings.format() == EventFormat.CANAL) {
            return true;
        }
        Datum connector = source.get("connector");
        return connector.spells("mysql") || connector.spells("mariadb");
    }

    /** MongoDB's flattened key calls a document's {@code _id} "id", and the document can have an "id" of its own. */
    private boolean contradicts(Datum key, Datum row) throws Unreadable {
        for (String name : key.names()) {
            Datum inKey = key.get(name);
            Datum inRow = row.get(name);
            if (!inKey.isNull()
                    && row.has(name)
                    && !inKey.isSameAs(inRow)
                    && !inKey.text().equals(inRow.text())) {
                say("Field \"" + name + "\" differs between a message's key and its value. In a column of the table's"
                        + " key, the message's key wins."
                        + (row.has("_id") ? " A table with the key _id keeps both." : ""));
                return true;
            }
        }
        return false;
    }

    private Report report(Typed value, Typed key) throws Unreadable {
        if (!value.datum().isObject()) {
            throw new Unreadable("The event is no JSON object.", "Write each event as an object, on one line.");
        }
        return switch (settings.format()) {
            case DEBEZIUM -> Debezium.envelope(value);
            case DEBEZIUM_EITHER ->
                Debezium.isOwn(value) ? Debezium.envelope(value) : Debezium.flatOrNotice(value, key.datum());
            case DEBEZIUM_FLAT -> Debezium.flatOrNotice(value, key.datum());
            case PLAIN -> Debezium.flat(value);
            case MAXWELL -> Maxwell.read(value, key.datum());
            case CANAL -> canal.read(value.datum());
        };
    }

    /** A message's key as fields of its row; null where it is none. */
    private Typed rowKey(Typed key) {
        if (settings.format() == EventFormat.MAXWELL || settings.format() == EventFormat.CANAL) {
            return Typed.NULL;
        }
        if (key.datum().isNull() || key.datum().isObject()) {
            return key;
        }
        return settings.columns().key().size() == 1
                ? images.named(settings.columns().key(), key)
                : Typed.NULL;
    }

    /** Among envelopes, a tombstone follows a delete, so nothing is lost with one that names no row. */
    private Event tombstone(Origin origin, String topic, Typed key) throws Unreadable {
        if (!settings.tombstones()) {
            return skip(origin, "Tombstones are skipped.");
        }
        Source source = Source.named(key.schema(), ".Key");
        source = source.table() == null ? Source.named(topic) : source;
        String table = key.datum().isNull() ? null : routes.table(source, topic);
        if (table != null) {
            return changes(
                    origin,
                    topic,
                    table,
                    key,
                    Report.of(Action.TOMBSTONE, source, Typed.NULL, Typed.NULL),
                    SourceFacts.NONE);
        }
        if (settings.format() == EventFormat.DEBEZIUM_FLAT || settings.format() == EventFormat.PLAIN) {
            throw new Unreadable(
                    "The event is a tombstone that does not name its row and table, so its delete cannot be applied.",
                    "Give it its key, or have deletes sent as rows with __deleted and use --skip-tombstones.");
        }
        if (key.datum().isNull()) {
            return skip(origin, "Tombstones that do not name their row and table are skipped.");
        }
        if (deletedKeys.remove(key.datum().json()) || settings.deletes() != Deletes.APPLY) {
            return skip(origin, "Tombstones that do not name their table are skipped.");
        }
        return Event.unroutedTombstone(origin, images.of(key, source, Datum.NULL));
    }

    private Event changes(Origin origin, String topic, String table, Typed key, Report report, SourceFacts facts)
            throws Unreadable {
        boolean deletes = (report.action() == Action.DELETE || report.action() == Action.TOMBSTONE)
                && settings.deletes() == Deletes.APPLY;
        Source source = report.source();
        Image keyImage = images.of(key, source, Datum.NULL);
        Image added = additions.of(report, origin, topic);
        List<Change> changes = new ArrayList<>(report.rows().size());
        for (Report.Row row : report.rows()) {
            Image image = images.of(row.values(), source, Datum.NULL);
            if (image.fields().isEmpty() && keyImage.fields().isEmpty()) {
                throw new Unreadable(
                        "The event has neither a row nor a key.",
                        "Have the source send the old row of a delete (REPLICA IDENTITY), or correct the event.");
            }
            Image before = images.of(row.before(), source, row.values().datum());
            changes.add(new Change(
                    deletes ? Change.Kind.DELETE : Change.Kind.WRITE, image, keyImage, before, added, facts));
        }
        List<String> keyFields = report.keyFields().isEmpty() ? key.datum().names() : report.keyFields();
        // A log holds many events of one row, so the source's key is none of its own.
        return Event.of(origin, table, settings.deletes() == Deletes.WRITE ? List.of() : keyFields, changes);
    }

    private Event skip(Origin origin, String sentence) {
        say(sentence);
        return Event.skipped(origin);
    }

    private void say(String sentence) {
        if (said.size() < MOST_NOTES && said.add(sentence)) {
            note.accept(sentence);
            if (said.size() == MOST_NOTES) {
                note.accept("Further kinds of skipped events are only counted.");
            }
        }
    }
}
