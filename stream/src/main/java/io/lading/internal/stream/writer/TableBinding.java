package io.lading.internal.stream.writer;

import io.lading.Mode;
import io.lading.internal.ledger.Fingerprint;
import io.lading.internal.mapping.ColumnSource;
import io.lading.internal.mapping.MergeRule;
import io.lading.internal.row.MappedInput;
import io.lading.internal.row.RowConstraints;
import io.lading.internal.row.RowEncoding;
import io.lading.internal.row.RowLayout;
import io.lading.internal.row.RowLayouts;
import io.lading.internal.server.Column;
import io.lading.internal.server.DefinitionGuard;
import io.lading.internal.server.Grants;
import io.lading.internal.server.Session;
import io.lading.internal.server.Table;
import io.lading.internal.value.Codecs;
import io.lading.internal.value.ColumnCodec;
import io.lading.internal.value.ColumnInference;
import io.lading.internal.write.sql.ExactValues;
import io.lading.internal.write.sql.WriteTarget;
import io.lading.spi.Operation;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A table as it stood when it was last read, and how events meet it. */
final class TableBinding {
    /** Events that each leave out other columns would otherwise add shapes without end. */
    private static final int MOST_SHAPES = 10_000;

    final Table table;
    final MergeRule rule;
    final RowEncoding encoding;
    final EventEncoder encoder;
    final WriteTarget destination;
    private final DefinitionGuard definitionGuard;

    /** Names the order of its sort keys, which holds only as long as the key's types do. */
    final String order;

    /** Whether rows with different keys cannot tell in which order they are written, as long as no other table changes. */
    final boolean keysAreApart;

    /** Whether an event is refused if it would touch a row that its source holds apart from its own. */
    final boolean keepsRowsApart;

    /** Whether that takes a comparison of keys which the server holds equal. */
    final boolean comparesKeySpelling;

    private final Map<Integer, Boolean> sureByShape = new ConcurrentHashMap<>();

    TableBinding(StreamJob job, Session session, Grants grants, Table table, List<String> keyFields) {
        this.table = table;
        List<String> key = KeyChoice.choose(job, table, keyFields);
        rule = job.mode() == Mode.APPEND
                ? MergeRule.of(MergeRule.Effect.REFUSE, List.of())
                : new MergeRule(MergeRule.Effect.UPDATE, job.mode().inserts(), key, null, List.of(), false);
        List<String> keyInputs = table.expressions().inputsOf(key);
        encoding = encoding(job, session, table.columns(), job.mode() == Mode.APPEND ? List.of() : keyInputs, key);
        encoder = new EventEncoder(job, table, encoding, key);
        definitionGuard = new DefinitionGuard(table, rule.key());
        keepsRowsApart = job.mode() != Mode.APPEND && !job.allows(StreamRisk.DUPLICATE_KEYS);
        comparesKeySpelling = keepsRowsApart
                && table.columns().stream()
                        .anyMatch(column -> key.contains(column.name()) && ExactValues.isInexact(column));
        WriteTarget plain = new WriteTarget(
                table.name(),
                table,
                rule,
                encoding.shapes(),
                "TRUE",
                rule.keyIsIndexed(table),
                false,
                grants.onDatabase("CREATE TEMPORARY TABLES"),
                null);
        destination = keepsRowsApart ? plain.guardedBy(lookup -> new KeyCollisionGuard(lookup, this, null)) : plain;
        order = Fingerprint.of(table.name()
                + keyInputs.stream()
                        .map(name -> name + " "
                                + encoding.codec(name).column().type().definition())
                        .toList());
        // Rows are sorted by what a generated key is computed from, which can differ where the key does not.
        keysAreApart = rule.keyIsUnique(table)
                && keyInputs.equals(key)
                && !table.triggers().possible()
                && !table.refersToItself()
                && table.columns().stream().noneMatch(column -> column.autoIncrement() && !key.contains(column.name()))
                && rule.otherUniqueIndexes(table, encoding.input().columns(), rule::isKeyOf)
                        .isEmpty();
    }

    /** An encoding with a slot for each of these columns that can be written. */
    static RowEncoding encoding(StreamJob job, Session session, List<Column> columns, List<String> sortKey) {
        return encoding(job, session, columns, sortKey, List.of());
    }

    /** A generated column of the key gets a slot too, since a delete may name its row by it. */
    private static RowEncoding encoding(
            StreamJob job, Session session, List<Column> columns, List<String> sortKey, List<String> key) {
        Codecs maker = new Codecs(session, job.values());
        Map<String, ColumnCodec> codecs = new HashMap<>();
        List<ColumnSource> feeds = new ArrayList<>();
        for (Column column : columns) {
            if ((!column.generated() || key.contains(column.name())) && Codecs.canCheck(column.type())) {
                // A stream has no whole column to settle what 03/04/2024 means; a blank survey leaves it to an option.
                ColumnCodec codec = maker.of(column, new ColumnInference(column.name(), job.values()));
                codecs.put(column.name(), LocalNowCodec.wrap(job.reading().apply(codec), job, session));
                feeds.add(new ColumnSource(column.name(), ColumnSource.Kind.FIELD, feeds.size(), column.name()));
            }
        }
        MappedInput input = new MappedInput(List.of(), List.of(feeds), Instant.EPOCH, ZoneOffset.UTC.getRules());
        return new RowEncoding(input, codecs, new RowLayouts(), RowConstraints.NONE).sortedBy(sortKey);
    }

    /** For rows that are written in the order of a batch's events. */
    WriteTarget destinationIn(EventBatch batch) {
        return keepsRowsApart
                ? destination.guardedBy(lookup -> new KeyCollisionGuard(lookup, this, batch))
                : destination;
    }

    RowLayout shape(int number) {
        return encoding.shapes().get(number);
    }

    boolean isWornOut() {
        return encoding.shapes().count() > MOST_SHAPES;
    }

    /** Whether what is written to it can depend on, or change, another table. */
    boolean isLinked() {
        return !table.parents().isEmpty() || !table.children().isEmpty();
    }

    /** Whether the server has no known ground to refuse a row of this shape, and nothing else sees it written. */
    boolean isSure(int shapeNumber) {
        return sureByShape.computeIfAbsent(shapeNumber, number -> {
            RowLayout shape = shape(number);
            boolean canInsert = !rule.insertsUnmatched()
                    || table.columns().stream()
                            .allMatch(column -> column.hasDefault() || shape.indexOf(column.name()) >= 0);
            return keysAreApart
                    && !table.hasRules()
                    && !isLinked()
                    && (shape.operation() == Operation.DELETE || (shape.operation() == Operation.WRITE && canInsert));
        });
    }

    /** @param session has written to the table in its open transaction */
    void requireSameDefinition(Session session) {
        String column = definitionGuard.alteredColumn(session);
        if (column != null) {
            throw new AlteredTableException(destination.name(), column);
        }
    }
}
