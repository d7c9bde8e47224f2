package io.lading.internal.resume;

import io.lading.internal.input.InputFile;
import io.lading.internal.input.RowSource;
import io.lading.internal.ledger.Fingerprint;
import io.lading.internal.ledger.LoadRecord;
import io.lading.internal.row.Input;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Hashes by which a rerun finds its load. They only suggest it: the rows decide whether it carries on. */
public final class Traces {
    private Traces() {}

    /** What stays the same when a line is fixed, or the files are renamed: each file's address, and the first row. */
    public static List<String> of(Input input) {
        List<String> traces =
                new ArrayList<>(input.files().stream().map(Traces::of).toList());
        traces.add(input.sources().stream().anyMatch(RowSource::liesElsewhere) ? "" : Fingerprint.of(input.firstRow()));
        return traces;
    }

    /** Empty for a stream. */
    public static String of(InputFile file) {
        String address = file.address();
        return address == null ? "" : Fingerprint.of(address);
    }

    static boolean meet(LoadRecord load, Set<String> traces) {
        return load.traces().stream().anyMatch(trace -> !trace.isEmpty() && traces.contains(trace));
    }

    /** The input with the load's files first, in the load's order, if it has them all. */
    static Input inOrderOf(LoadRecord load, Input input) {
        Map<String, Integer> places = new HashMap<>();
        for (int place = 0; place < load.traces().size() - 1; place++) {
            places.putIfAbsent(load.traces().get(place), place);
        }
        List<String> traces = input.files().stream().map(Traces::of).toList();
        if (!Set.copyOf(traces).containsAll(places.keySet())) {
            return input;
        }
        List<Integer> order = IntStream.range(0, traces.size())
                .boxed()
                .sorted(Comparator.comparing(file -> places.getOrDefault(traces.get(file), Integer.MAX_VALUE)))
                .toList();
        return new Input(
                order.stream().map(input.sources()::get).toList(),
                order.stream().map(input.feeds()::get).toList(),
                input.now(),
                input.zone());
    }
}
