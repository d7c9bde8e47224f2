package io.lading.internal.load.references;

import static java.util.Objects.requireNonNull;

import io.lading.internal.row.Row;
import io.lading.internal.row.RowLayouts;
import io.lading.internal.value.ColumnCodec;
import io.lading.internal.value.WireBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/** Takes the {@link KeyValue}s from encoded rows, and hands them on in order once the server has weighed their texts. */
final class InputKeyReader {
    private static final int WEIGHTS_PER_QUERY = 500;
    private static final int MAX_WAITING_BYTES = 256 << 10;
    private static final int MAX_WAITING_ROWS = 20_000;

    private final KeyTools tools;
    private final List<ColumnCodec> codecs;
    private final RowLayouts layouts;
    private final ObjIntConsumer<KeyValue[]> taker;
    private final boolean[] isText;
    private final List<List<KeyValue>> unweighed = new ArrayList<>();
    private final List<Runnable> waiting = new ArrayList<>();
    private final WireBuffer canonical = new WireBuffer(64);
    private int unweighedBytes;
    private int layout = Row.REJECTED;
    private int[] indexes = {};

    InputKeyReader(KeyTools tools, List<ColumnCodec> codecs, RowLayouts layouts, ObjIntConsumer<KeyValue[]> taker) {
        this.tools = tools;
        this.codecs = codecs;
        this.layouts = layouts;
        this.taker = taker;
        isText = new boolean[codecs.size()];
        for (int column = 0; column < isText.length; column++) {
            isText[column] = codecs.get(column).column().type().isText();
            unweighed.add(new ArrayList<>());
        }
    }

    void add(Row row, int ordinal) {
        if (row.layout() != layout) {
            layout = row.layout();
            indexes = layouts.get(layout)
                    .indexesOf(
                            codecs.stream().map(codec -> codec.column().name()).toList());
        }
        KeyValue[] values = new KeyValue[indexes.length];
        boolean isFull = unweighedBytes >= MAX_WAITING_BYTES || waiting.size() >= MAX_WAITING_ROWS;
        for (int column = 0; column < values.length; column++) {
            values[column] = value(row, column);
            isFull |= unweighed.get(column).size() >= WEIGHTS_PER_QUERY;
        }
        if (unweighedBytes == 0) {
            taker.accept(values, ordinal);
            return;
        }
        waiting.add(() -> taker.accept(values, ordinal));
        if (isFull) {
            flush();
        }
    }

    private KeyValue value(Row row, int column) {
        ColumnCodec codec = codecs.get(column);
        if (indexes[column] < 0) {
            return codec.column().generated() ? KeyValue.UNKNOWN : KeyValue.ABSENT;
        }
        int from = row.startOfValue(indexes[column]);
        int to = row.endOfValue(from);
        if (WireBuffer.isNull(row.bytes(), from, to)) {
            return KeyValue.NULL;
        }
        byte[] wire = Arrays.copyOfRange(row.bytes(), from, to);
        if (!isText[column]) {
            canonical.setLength(0);
            codec.canonical(row.bytes(), from, to, canonical);
            boolean isCanonical = Arrays.equals(wire, 0, wire.length, canonical.bytes(), 0, canonical.length());
            return new KeyValue(wire, isCanonical ? wire : Arrays.copyOf(canonical.bytes(), canonical.length()));
        }
        KeyValue text = tools.cachedText(codec.column().type(), wire);
        if (text == null) {
            text = new KeyValue(wire);
            tools.cacheText(codec.column().type(), text);
            unweighed.get(column).add(text);
            unweighedBytes += wire.length + 1;
        }
        return text;
    }

    /** Hands on the rows that still wait. */
    void flush() {
        for (int column = 0; column < codecs.size(); column++) {
            List<KeyValue> values = unweighed.get(column);
            if (!values.isEmpty()) {
                List<String> texts = values.stream()
                        .map(value -> requireNonNull(WireBuffer.text(value.wire, 0, value.wire.length)))
                        .toList();
                Iterator<byte @Nullable []> weights = tools.weights
                        .of(codecs.get(column).column().type(), texts)
                        .iterator();
                values.forEach(value -> value.comparable = weights.next());
                values.clear();
            }
        }
        unweighedBytes = 0;
        waiting.forEach(Runnable::run);
        waiting.clear();
    }
}
