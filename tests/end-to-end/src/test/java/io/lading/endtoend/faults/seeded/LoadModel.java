package io.lading.endtoend.faults.seeded;

import io.lading.Mode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** What applying a load's rows one at a time gives. */
final class LoadModel {
    /** A row of the input, where it stands, and how it is written there. */
    record InputRow(List<String> values, boolean isBad, String file, int line, String text) {
        String id() {
            return values.get(0);
        }
    }

    private final Map<String, List<String>> rowsById = new HashMap<>();
    private final List<List<String>> keylessRows = new ArrayList<>();
    private final Set<String> seenIds = new HashSet<>();
    private final List<InputRow> rejected = new ArrayList<>();
    private long inserted;
    private long updated;
    private long repeatedUpdates;
    private long deleted;
    private final long removed;

    LoadModel(Mode mode, boolean keyed, List<List<String>> before, List<InputRow> input) {
        if (mode != Mode.OVERWRITE) {
            before.forEach(keyed ? row -> rowsById.put(row.get(0), row) : keylessRows::add);
        }
        if (mode == Mode.SYNC) {
            rowsById.keySet().retainAll(input.stream().map(InputRow::id).collect(Collectors.toSet()));
        }
        removed = before.size() - rows().size();
        for (InputRow row : input) {
            if (row.isBad()) {
                rejected.add(row);
            } else if (!keyed) {
                keylessRows.add(row.values());
                inserted++;
            } else {
                applyByKey(mode, row);
            }
        }
    }

    private void applyByKey(Mode mode, InputRow row) {
        boolean isRepeated = !seenIds.add(row.id());
        if (!rowsById.containsKey(row.id())) {
            if (mode != Mode.UPDATE && mode != Mode.DELETE) {
                rowsById.put(row.id(), row.values());
                inserted++;
            }
        } else if (mode == Mode.APPEND) {
            rejected.add(row);
        } else if (mode == Mode.DELETE) {
            rowsById.remove(row.id());
            deleted++;
        } else if (mode != Mode.IGNORE) {
            rowsById.put(row.id(), row.values());
            updated++;
            repeatedUpdates += isRepeated ? 1 : 0;
        }
    }

    List<List<String>> rows() {
        List<List<String>> rows = new ArrayList<>(keylessRows);
        rows.addAll(rowsById.values());
        return rows;
    }

    List<InputRow> rejected() {
        return rejected;
    }

    /** The counts that have one right value, by their names in the bill. */
    Map<String, Long> exactCounts() {
        return Map.of("inserted", inserted, "deleted", deleted, "rejected", (long) rejected.size(), "removed", removed);
    }

    /** A row that a later one supersedes may count as skipped, or by what it did. */
    boolean allowsUpdated(long count) {
        return count >= updated - repeatedUpdates && count <= updated;
    }

    @Override
    public String toString() {
        return exactCounts() + " and " + (updated - repeatedUpdates) + " to " + updated + " updated";
    }
}
