package io.lading.internal.stream.event;

import io.lading.internal.stream.event.EventSettings.Deletes;
import io.lading.internal.stream.event.RawChange.Action;
import io.lading.stream.EventFormat;
import io.lading.stream.EventPosition;
import io.lading.stream.ValueSchema;
import io.lading.stream.spi.BulkRemoval;
import io.lading.stream.spi.ChangeEvent;
import io.lading.stream.spi.RowChange;
import io.lading.stream.spi.RowImage;
import io.lading.stream.spi.SourceFacts;
import io.lading.stream.spi.SourceFacts.Statement;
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
    private final RowImageDecoder images;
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
        images = new RowImageDecoder(settings);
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
    public ChangeEvent readJson(
            EventPosition origin, String topic, @Nullable ByteBuffer key, @Nullable ByteBuffer value) {
        try {
            return event(origin, topic, key(key), value == null ? ValueWithSchema.NULL : parse(values, value));
        } catch (BadMessageException e) {
            return ChangeEvent.bad(origin, e.fault);
        }
    }

    /** As {@link #readJson(Origin, String, ByteBuffer, ByteBuffer)}, for a key that is already read. */
    public ChangeEvent readJsonValue(EventPosition origin, String topic, ValueWithSchema key, ByteBuffer value) {
        try {
            return event(origin, topic, key, parse(values, value));
        } catch (BadMessageException e) {
            return ChangeEvent.bad(origin, e.fault);
        }
    }

    /** A key for the methods that take one already read. Bytes that are neither JSON nor text stay bytes. */
    public ValueWithSchema readKey(ByteBuffer key) {
        try {
            return key(key);
        } catch (BadMessageException e) {
            return new ValueWithSchema(MessageValue.of(key), ValueSchema.NONE);
        }
    }

    /** Reads a message that a converter has already taken apart. */
    public ChangeEvent read(EventPosition origin, String topic, ValueWithSchema key, ValueWithSchema value) {
        try {
            return event(origin, topic, key, value);
        } catch (BadMessageException e) {
            return ChangeEvent.bad(origin, e.fault);
        }
    }

    /** Whether a message of JSON changes no row by itself, as a heartbeat or a schema change. */
    public boolean isNotice(ByteBuffer value) {
        try {
            ValueWithSchema message = parse(values, value);
            return message.datum().isNull()
                    ? settings.format() == EventFormat.DEBEZIUM
                    : report(message, ValueWithSchema.NULL).action() == Action.NONE;
        } catch (BadMessageException e) {
            return false;
        }
    }

    /** Whether the bytes are one whole JSON value. */
    public static boolean isJson(byte[] bytes, int from, int to) {
        try {
            JsonMessageValue.parse(bytes, from, to);
            return true;
        } catch (BadMessageException e) {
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

    private ValueWithSchema key(@Nullable ByteBuffer key) throws BadMessageException {
        if (key == null) {
            return ValueWithSchema.NULL;
        }
        try {
            return parse(keys, key);
        } catch (BadMessageException e) {
            String text = JsonMessageValue.text(
                    key.array(), key.arrayOffset() + key.position(), key.arrayOffset() + key.limit());
            return new ValueWithSchema(MessageValue.of(text), ValueSchema.NONE);
        }
    }

    private static ValueWithSchema parse(JsonMessages messages, ByteBuffer json) throws BadMessageException {
        return messages.read(json.array(), json.arrayOffset() + json.position(), json.arrayOffset() + json.limit());
    }

    private ChangeEvent event(EventPosition origin, String topic, ValueWithSchema givenKey, ValueWithSchema value)
            throws BadMessageException {
        ValueWithSchema key = rowKey(givenKey);
        if (value.datum().isNull()) {
            return tombstone(origin, topic, key);
        }
        RawChange report = report(value, givenKey);
        SourceTable source = report.source();
        DdlRemoval ddl = report.ddl();
        if (ddl != null && settings.deletes() == Deletes.APPLY) {
            BulkRemoval removal = removals.ofDdl(ddl, topic);
            if (removal != null) {
                return ChangeEvent.removing(origin, removal);
            }
        }
        String subject =
                report.action() == Action.NONE ? report.subject() : ToolTables.subject(settings.format(), report);
        if (subject != null) {
            return skip(origin, subject + " are skipped.");
        }
        if (report.action() == Action.TRUNCATE) {
            return settings.deletes() == Deletes.APPLY
                    ? ChangeEvent.removing(origin, removals.ofTruncate(source, topic))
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

    private void noteDelete(ValueWithSchema key) throws BadMessageException {
        // A key with a schema names its table.
        if (!key.datum().isNull() && key.schema().name().isEmpty()) {
            if (deletedKeys.size() == MOST_DELETED_KEYS) {
                deletedKeys.clear();
            }
            deletedKeys.add(key.datum().json());
        }
    }

    private SourceFacts facts(RawChange report, MessageValue key, MessageValue message) throws BadMessageException {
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

    private boolean isFromBinaryLog(SourceTable source) throws BadMessageException {
        if (settings.format() == EventFormat.MAXWELL || settings.format() == EventFormat.CANAL) {
            return true;
        }
        MessageValue connector = source.get("connector");
        return connector.spells("mysql") || connector.spells("mariadb");
    }

    /** MongoDB's flattened key calls a document's {@code _id} "id", and the document can have an "id" of its own. */
    private boolean contradicts(MessageValue key, MessageValue row) throws BadMessageException {
        for (String name : key.names()) {
            MessageValue inKey = key.get(name);
            MessageValue inRow = row.get(name);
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

    private RawChange report(ValueWithSchema value, ValueWithSchema key) throws BadMessageException {
        if (!value.datum().isObject()) {
            throw new BadMessageException(
                    "The event is no JSON object.", "Write each event as an object, on one line.");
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
    private ValueWithSchema rowKey(ValueWithSchema key) {
        if (settings.format() == EventFormat.MAXWELL || settings.format() == EventFormat.CANAL) {
            return ValueWithSchema.NULL;
        }
        if (key.datum().isNull() || key.datum().isObject()) {
            return key;
        }
        return settings.columns().key().size() == 1
                ? images.named(settings.columns().key(), key)
                : ValueWithSchema.NULL;
    }

    /** Among envelopes, a tombstone follows a delete, so nothing is lost with one that names no row. */
    private ChangeEvent tombstone(EventPosition origin, String topic, ValueWithSchema key) throws BadMessageException {
        if (!settings.tombstones()) {
            return skip(origin, "Tombstones are skipped.");
        }
        SourceTable source = SourceTable.named(key.schema(), ".Key");
        source = source.table() == null ? SourceTable.named(topic) : source;
        String table = key.datum().isNull() ? null : routes.table(source, topic);
        if (table != null) {
            return changes(
                    origin,
                    topic,
                    table,
                    key,
                    RawChange.of(Action.TOMBSTONE, source, ValueWithSchema.NULL, ValueWithSchema.NULL),
                    SourceFacts.NONE);
        }
        if (settings.format() == EventFormat.DEBEZIUM_FLAT || settings.format() == EventFormat.PLAIN) {
            throw new BadMessageException(
                    "The event is a tombstone that does not name its row and table, so its delete cannot be applied.",
                    "Give it its key, or have deletes sent as rows with __deleted and use --skip-tombstones.");
        }
        if (key.datum().isNull()) {
            return skip(origin, "Tombstones that do not name their row and table are skipped.");
        }
        if (deletedKeys.remove(key.datum().json()) || settings.deletes() != Deletes.APPLY) {
            return skip(origin, "Tombstones that do not name their table are skipped.");
        }
        return ChangeEvent.unroutedTombstone(origin, images.of(key, source, MessageValue.NULL));
    }

    private ChangeEvent changes(
            EventPosition origin, String topic, String table, ValueWithSchema key, RawChange report, SourceFacts facts)
            throws BadMessageException {
        boolean deletes = (report.action() == Action.DELETE || report.action() == Action.TOMBSTONE)
                && settings.deletes() == Deletes.APPLY;
        SourceTable source = report.source();
        RowImage keyImage = images.of(key, source, MessageValue.NULL);
        RowImage added = additions.of(report, origin, topic);
        List<RowChange> changes = new ArrayList<>(report.rows().size());
        for (RawChange.Row row : report.rows()) {
            RowImage image = images.of(row.values(), source, MessageValue.NULL);
            if (image.fields().isEmpty() && keyImage.fields().isEmpty()) {
                throw new BadMessageException(
                        "The event has neither a row nor a key.",
                        "Have the source send the old row of a delete (REPLICA IDENTITY), or correct the event.");
            }
            RowImage before = images.of(row.before(), source, row.values().datum());
            changes.add(new RowChange(
                    deletes ? RowChange.Kind.DELETE : RowChange.Kind.WRITE, image, keyImage, before, added, facts));
        }
        List<String> keyFields = report.keyFields().isEmpty() ? key.datum().names() : report.keyFields();
        // A log holds many events of one row, so the source's key is none of its own.
        return ChangeEvent.of(origin, table, settings.deletes() == Deletes.WRITE ? List.of() : keyFields, changes);
    }

    private ChangeEvent skip(EventPosition origin, String sentence) {
        say(sentence);
        return ChangeEvent.skipped(origin);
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
