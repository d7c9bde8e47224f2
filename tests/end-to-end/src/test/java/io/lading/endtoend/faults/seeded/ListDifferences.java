package io.lading.endtoend.faults.seeded;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Compares long lists, and reports only a few of the differences. */
final class ListDifferences {
    private static final int EXAMPLES = 3;

    private ListDifferences() {}

    /** Order does not matter, but how often each item occurs does. */
    static void requireNone(String what, List<String> actual, List<String> expected) {
        Map<String, Integer> surplus = new TreeMap<>();
        actual.forEach(item -> surplus.merge(item, 1, Integer::sum));
        expected.forEach(item -> surplus.merge(item, -1, Integer::sum));
        List<String> extra = new ArrayList<>();
        List<String> missing = new ArrayList<>();
        surplus.forEach((item, count) -> {
            if (count != 0) {
                (count > 0 ? extra : missing).add(item);
            }
        });
        if (!extra.isEmpty() || !missing.isEmpty()) {
            throw new AssertionError("%s: %d where %d are expected. Missing %s. Extra %s."
                    .formatted(what, actual.size(), expected.size(), examples(missing), examples(extra)));
        }
    }

    private static String examples(List<String> items) {
        return items.size() + " "
                + items.stream()
                        .limit(EXAMPLES)
                        .map(item ->
                                item.substring(0, Math.min(80, item.length())).replace("\n", "\\n"))
                        .toList();
    }
}
