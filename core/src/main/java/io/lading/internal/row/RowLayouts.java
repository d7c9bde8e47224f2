package io.lading.internal.row;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Numbers the shapes of a load's rows as they turn up. Safe for use by several threads. */
public final class RowLayouts {
    private final List<RowLayout> shapes = new ArrayList<>();
    private final Map<RowLayout, Integer> numbers = new HashMap<>();

    public synchronized int numberOf(RowLayout shape) {
        return numbers.computeIfAbsent(shape, added -> {
            shapes.add(added);
            return shapes.size() - 1;
        });
    }

    public synchronized RowLayout get(int number) {
        return shapes.get(number);
    }

    public synchronized int count() {
        return shapes.size();
    }

    public synchronized List<RowLayout> all() {
        return List.copyOf(shapes);
    }
}
