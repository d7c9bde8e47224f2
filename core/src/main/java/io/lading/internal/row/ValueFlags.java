package io.lading.internal.row;

import io.lading.internal.value.ColumnCodec;
import io.lading.internal.value.ColumnCodec.Outcome;
import io.lading.spi.Operation;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Which of a row's values are left out, rounded, shortened or NULL by a word. That counts once the row has passed. */
final class ValueFlags {
    final BitSet absent = new BitSet();
    final BitSet nullWords = new BitSet();
    final BitSet rounded = new BitSet();
    final BitSet shortened = new BitSet();

    private final RowLayouts shapes;
    private final List<ColumnCodec> codecs;
    private final Map<Operation, Map<BitSet, Integer>> shapeByAbsent = new EnumMap<>(Operation.class);

    ValueFlags(RowLayouts shapes, List<ColumnCodec> codecs) {
        this.shapes = shapes;
        this.codecs = codecs;
    }

    /** Counts them, forgets them, and returns the row's shape. */
    int settle(Operation operation, PassCounts tally) {
        count(nullWords, Outcome.NULL_WORD, tally);
        count(rounded, Outcome.ROUNDED, tally);
        count(shortened, Outcome.SHORTENED, tally);
        int shape = shape(operation);
        forget();
        return shape;
    }

    void forget() {
        absent.clear();
        nullWords.clear();
        rounded.clear();
        shortened.clear();
    }

    private void count(BitSet columns, Outcome outcome, PassCounts tally) {
        for (int i = columns.nextSetBit(0); i >= 0; i = columns.nextSetBit(i + 1)) {
            tally.count(codecs.get(i).column().name(), outcome);
        }
    }

    private int shape(Operation operation) {
        Map<BitSet, Integer> known = shapeByAbsent.computeIfAbsent(operation, any -> new HashMap<>());
        Integer shape = known.get(absent);
        if (shape == null) {
            List<ColumnCodec> present = IntStream.range(0, codecs.size())
                    .filter(i -> !absent.get(i))
                    .mapToObj(codecs::get)
                    .toList();
            shape = shapes.numberOf(new RowLayout(operation, present));
            known.put((BitSet) absent.clone(), shape);
        }
        return shape;
    }
}
