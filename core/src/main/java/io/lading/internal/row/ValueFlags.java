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

/** Which of a row's values are left out, rounded, shortened or NULL by a word. They are counted only if the row is not rejected. */
final class ValueFlags {
    final BitSet absent = new BitSet();
    final BitSet nullWords = new BitSet();
    final BitSet rounded = new BitSet();
    final BitSet shortened = new BitSet();

    private final RowLayouts layouts;
    private final List<ColumnCodec> codecs;
    private final Map<Operation, Map<BitSet, Integer>> layoutByAbsent = new EnumMap<>(Operation.class);

    ValueFlags(RowLayouts layouts, List<ColumnCodec> codecs) {
        this.layouts = layouts;
        this.codecs = codecs;
    }

    /** Counts them, clears them, and returns the row's layout. */
    int countAndClear(Operation operation, PassCounts counts) {
        count(nullWords, Outcome.NULL_WORD, counts);
        count(rounded, Outcome.ROUNDED, counts);
        count(shortened, Outcome.SHORTENED, counts);
        int layout = layoutNumber(operation);
        clear();
        return layout;
    }

    void clear() {
        absent.clear();
        nullWords.clear();
        rounded.clear();
        shortened.clear();
    }

    private void count(BitSet columns, Outcome outcome, PassCounts counts) {
        for (int i = columns.nextSetBit(0); i >= 0; i = columns.nextSetBit(i + 1)) {
            counts.count(codecs.get(i).column().name(), outcome);
        }
    }

    private int layoutNumber(Operation operation) {
        Map<BitSet, Integer> known = layoutByAbsent.computeIfAbsent(operation, any -> new HashMap<>());
        Integer layout = known.get(absent);
        if (layout == null) {
            List<ColumnCodec> present = IntStream.range(0, codecs.size())
                    .filter(i -> !absent.get(i))
                    .mapToObj(codecs::get)
                    .toList();
            layout = layouts.numberOf(new RowLayout(operation, present));
            known.put((BitSet) absent.clone(), layout);
        }
        return layout;
    }
}
