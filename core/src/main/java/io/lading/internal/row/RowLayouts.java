package io.lading.internal.row;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Numbers the layouts of a load's rows as they appear. Safe for use by several threads. */
public final class RowLayouts {
    private final List<RowLayout> layouts = new ArrayList<>();
    private final Map<RowLayout, Integer> numbers = new HashMap<>();

    public synchronized int numberOf(RowLayout layout) {
        return numbers.computeIfAbsent(layout, added -> {
            layouts.add(added);
            return layouts.size() - 1;
        });
    }

    public synchronized RowLayout get(int number) {
        return layouts.get(number);
    }

    public synchronized int count() {
        return layouts.size();
    }

    public synchronized List<RowLayout> all() {
        return List.copyOf(layouts);
    }
}
