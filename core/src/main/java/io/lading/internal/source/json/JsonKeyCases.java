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
final class JsonKeyCases {
    private JsonKeyCases() {}

    /** The keys, with those that differ only in case joined. It reads the file only if there are any. */
    static JsonKeys join(JsonKeys keys, Supplier<JsonRowCutter> file) {
        List<List<Integer>> groups = alikeFields(keys.names());
        if (!groups.isEmpty()) {
            try (JsonRowCutter cutter = file.get()) {
                dropThoseSharingRow(groups, keys, cutter);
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

    private static void dropThoseSharingRow(List<List<Integer>> groups, JsonKeys keys, JsonRowCutter cutter) {
        while (!groups.isEmpty()) {
            JsonBatch batch = cutter.next(keys.maxRowsInBatch());
            if (batch == null) {
                return;
            }
            JsonBatchParser.parse(batch, keys);
            groups.removeIf(group -> shareRow(group, batch));
        }
    }

    private static boolean shareRow(List<Integer> fields, JsonBatch batch) {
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
