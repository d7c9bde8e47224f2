package io.lading.internal.source.json;

import io.lading.spi.CellKind;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Keys that differ only in case name one column, and so are one field. Where a row holds two of them, as in
 * {@code {"t": 1, "T": 2}}, they plainly mean different things, and stay apart.
 */
final class KeyCases {
    private KeyCases() {}

    /** The keys with such ones joined. Only if there are any does this read the file. */
    static JsonKeys join(JsonKeys keys, Supplier<RowCutter> file) {
        List<List<Integer>> groups = alikeFields(keys.names());
        if (!groups.isEmpty()) {
            try (RowCutter cutter = file.get()) {
                dropThoseThatMeet(groups, keys, cutter);
            }
        }
        return groups.isEmpty() ? keys : keys.joining(groups);
    }

    private static List<List<Integer>> alikeFields(List<String> names) {
        Map<String, List<Integer>> byLowerCase = new LinkedHashMap<>();
        for (int field = 0; field < names.size(); field++) {
            byLowerCase
                    .computeIfAbsent(names.get(field).toLowerCase(Locale.ROOT), unused -> new ArrayList<>())
                    .add(field);
        }
        List<List<Integer>> groups = new ArrayList<>(byLowerCase.values());
        groups.removeIf(group -> group.size() == 1);
        return groups;
    }

    private static void dropThoseThatMeet(List<List<Integer>> groups, JsonKeys keys, RowCutter cutter) {
        while (!groups.isEmpty()) {
            JsonBatch batch = cutter.next(keys.mostRowsInBatch());
            if (batch == null) {
                return;
            }
            BatchParser.parse(batch, keys);
            groups.removeIf(group -> meet(group, batch));
        }
    }

    private static boolean meet(List<Integer> fields, JsonBatch batch) {
        for (int row = 0; row < batch.rowCount(); row++) {
            int present = 0;
            for (int field : fields) {
                present += batch.kind(row, field) == CellKind.ABSENT ? 0 : 1;
            }
            if (present > 1 && batch.fault(row) == null) {
                return true;
            }
        }
        return false;
    }
}
