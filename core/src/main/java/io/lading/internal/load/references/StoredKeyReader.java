package io.lading.internal.load.references;

import static io.lading.internal.server.Sql.quote;

import io.lading.internal.row.RowLayout;
import io.lading.internal.row.RowLayouts;
import io.lading.internal.row.RowStream;
import io.lading.internal.value.ColumnCodec;
import io.lading.internal.value.WireBuffer;
import io.lading.internal.verify.KeyBatches;
import io.lading.spi.Operation;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Reads the {@link KeyValue}s of the rows that a table has now. */
final class StoredKeyReader {
    /** Up to here, looking keys up is surely cheap, however large the table. */
    private static final long MAX_LOOKUPS = 200_000;

    private static final int KEYS_PER_QUERY = 1000;

    /** Takes a row, and whether it meets the condition of the scope. */
    interface Taker {
        void take(KeyValue[] row, boolean isInScope);
    }

    /** Values to look for. */
    static final class Lookup {
        final int[] columns;
        final KeySorter keys;
        final int[] keptAt;

        /**
         * @param columns the table's, by their place among the reader's
         * @param keys sorted by the values
         * @param keptAt where an entry of {@code keys} keeps each of them
         */
        Lookup(int[] columns, KeySorter keys, int[] keptAt) {
            this.columns = columns;
            this.keys = keys;
            this.keptAt = keptAt;
        }

        /** For entries that keep their key and no more. */
        Lookup(int[] columns, KeySorter keys) {
            this(columns, keys, IntStream.range(0, columns.length).toArray());
        }

        boolean isLarge() {
            return keys.hasMoreKeysThan(MAX_LOOKUPS);
        }
    }

    private final KeyTools tools;
    private final String table;
    private final List<ColumnCodec> codecs;
    private final String scope;
    private final WireBuffer wire = new WireBuffer(64);
    private final WireBuffer canonical = new WireBuffer(64);

    /** @param table quoted, or a query in brackets */
    StoredKeyReader(KeyTools tools, String table, List<ColumnCodec> codecs, String scope) {
        this.tools = tools;
        this.table = table;
        this.codecs = codecs;
        this.scope = scope;
    }

    void readAll(Taker taker) {
        read("TRUE", taker);
    }

    /** A row comes once for each lookup that finds it. */
    void readMatching(List<Lookup> lookups, Taker taker) {
        lookups.forEach(lookup -> eachCondition(lookup, condition -> read(condition, taker)));
    }

    /** Together, the conditions take in every row of {@code t} that the lookup is for. */
    void eachCondition(Lookup lookup, Consumer<String> action) {
        if (lookup.keys.isEmpty()) {
            return;
        }
        RowLayouts layouts = new RowLayouts();
        RowLayout layout = new RowLayout(
                Operation.WRITE,
                Arrays.stream(lookup.columns).mapToObj(codecs::get).toList());
        try (RowStream keys = lookup.keys.distinctKeys(lookup.keptAt, layouts.numberOf(layout))) {
            new KeyBatches(tools.session, layout.names(), layouts, KEYS_PER_QUERY).each(keys, action);
        }
    }

    private void read(String condition, Taker taker) {
        StringJoiner selected = new StringJoiner(", ").add(scope);
        boolean[] isText = new boolean[codecs.size()];
        for (int column = 0; column < isText.length; column++) {
            ColumnCodec codec = codecs.get(column);
            String held = "t." + quote(codec.column().name());
            selected.add("CONVERT(" + codec.readExpression(held) + " USING utf8mb4)");
            isText[column] = codec.column().type().isText();
            if (isText[column]) {
                selected.add(tools.weights.ofColumn(codec.column().type(), held));
            }
        }
        tools.session.each("SELECT " + selected + " FROM " + table + " AS t WHERE " + condition, result -> {
            KeyValue[] row = new KeyValue[isText.length];
            int field = 2;
            for (int column = 0; column < row.length; column++) {
                byte[] text = result.getBytes(field++);
                byte[] weight = isText[column] ? result.getBytes(field++) : null;
                if (text == null) {
                    row[column] = KeyValue.NULL;
                    continue;
                }
                wire.setLength(0);
                wire.appendEscaped(text, 0, text.length);
                row[column] = new KeyValue(
                        Arrays.copyOf(wire.bytes(), wire.length()),
                        isText[column] ? weight : canonical(codecs.get(column)));
            }
            taker.take(row, result.getBoolean(1));
        });
    }

    private byte[] canonical(ColumnCodec codec) {
        canonical.setLength(0);
        codec.canonical(wire.bytes(), 0, wire.length(), canonical);
        return Arrays.copyOf(canonical.bytes(), canonical.length());
    }
}
