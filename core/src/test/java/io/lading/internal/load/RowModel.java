package io.lading.internal.load;

import static java.util.stream.Collectors.joining;

import io.lading.Mode;
import io.lading.harness.AccountKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** What a load should do, worked out one row at a time on a list. */
final class RowModel {
    enum Effect {
        INSERTED,
        UPDATED,
        DELETED,
        SKIPPED,
        REJECTED
    }

    final List<Effect> effects = new ArrayList<>();
    long removed;

    private final ModeCase given;
    private final List<String> key;

    /** In the order of insertion. */
    private List<Map<String, String>> rows = new ArrayList<>();

    RowModel(ModeCase given) {
        this.given = given;
        key = given.namesKey
                ? List.of("name")
                : given.fed.containsAll(given.primaryKey()) ? given.primaryKey() : List.of();
        for (Map<String, String> row : given.oldRows()) {
            if (given.assignsIds) {
                row.remove("id");
            }
            insert(rows, row);
        }
    }

    List<Map<String, String>> rows() {
        return rows;
    }

    List<String> shown(List<String> columns) {
        return rows.stream()
                .map(row -> columns.stream().map(row::get).map(String::valueOf).collect(joining("|")))
                .toList();
    }

    void load(List<Map<String, String>> input) {
        if (given.mode.removesOtherRows()) {
            remove(input);
        }
        input.forEach(row -> effects.add(apply(row)));
    }

    private void remove(List<Map<String, String>> input) {
        boolean mayBeReferenced = given.account != AccountKind.ROOT && given.transactional();
        boolean all = given.mode == Mode.OVERWRITE && (key.isEmpty() || !mayBeReferenced);
        List<String> inSlice = key.stream()
                .filter(column -> !given.sliced || !column.equals("part"))
                .toList();
        List<Map<String, String>> staying = rows.stream()
                .filter(old -> !isInSlice(old)
                        || (!all
                                && input.stream().anyMatch(row -> same(inSlice, row, old))
                                && (given.mode == Mode.SYNC || matches(old).size() == 1)))
                .toList();
        removed = rows.size() - staying.size();
        rows = new ArrayList<>(staying);
    }

    private Effect apply(Map<String, String> row) {
        if (given.mode != Mode.DELETE && ("x".equals(row.get("amount")) || !isInSlice(row))) {
            return Effect.REJECTED;
        }
        List<Map<String, String>> matches = matches(row);
        List<Map<String, String>> others = new ArrayList<>(rows);
        return switch (given.mode) {
            case APPEND -> matches.isEmpty() ? insert(others, row) : Effect.REJECTED;
            case IGNORE -> {
                boolean onAnyKey = !given.namesKey && rows.stream().anyMatch(old -> clash(old, row));
                yield onAnyKey || !matches.isEmpty() ? Effect.SKIPPED : insert(others, row);
            }
            case REPLACE -> {
                boolean replaces = others.removeIf(old -> clash(old, row));
                Effect effect = insert(others, row);
                yield replaces && effect == Effect.INSERTED ? Effect.UPDATED : effect;
            }
            case DELETE -> rows.removeAll(matches) ? Effect.DELETED : Effect.SKIPPED;
            case UPDATE -> update(row, matches);
            case UPSERT, SYNC, OVERWRITE -> matches.isEmpty() ? insert(others, row) : update(row, matches);
        };
    }

    private List<Map<String, String>> matches(Map<String, String> row) {
        return rows.stream()
                .filter(old -> isInSlice(old) && same(key, old, row))
                .toList();
    }

    private Effect insert(List<Map<String, String>> others, Map<String, String> row) {
        Map<String, String> stored = withDefaults(row);
        if (breaksRule(stored) || others.stream().anyMatch(old -> clash(old, stored))) {
            return Effect.REJECTED;
        }
        others.add(stored);
        rows = others;
        return Effect.INSERTED;
    }

    private Effect update(Map<String, String> row, List<Map<String, String>> matches) {
        List<Map<String, String>> after = new ArrayList<>(rows);
        Effect effect = Effect.SKIPPED;
        for (int index = 0; index < after.size(); index++) {
            Map<String, String> old = after.get(index);
            if (matches.contains(old) && (!given.newer || version(row) > version(old))) {
                Map<String, String> changed = new HashMap<>(old);
                changed.putAll(row);
                key.forEach(column -> changed.put(column, old.get(column)));
                Map<String, String> stored = given.mode == Mode.OVERWRITE ? withDefaults(row) : changed;
                after.remove(index);
                if (breaksRule(stored) || after.stream().anyMatch(other -> clash(other, stored))) {
                    return Effect.REJECTED;
                }
                after.add(index, stored);
                effect = Effect.UPDATED;
            }
        }
        rows = after;
        return effect;
    }

    private static Map<String, String> withDefaults(Map<String, String> row) {
        Map<String, String> stored = new HashMap<>(row);
        stored.putIfAbsent("note", "none");
        return stored;
    }

    private static int version(Map<String, String> row) {
        return row.get("version") == null ? -1 : Integer.parseInt(row.get("version"));
    }

    private boolean isInSlice(Map<String, String> row) {
        return !given.sliced || row.get("part").equals("1");
    }

    private boolean breaksRule(Map<String, String> row) {
        return (given.check && "-1".equals(row.get("amount"))) || (given.foreignKey && "9".equals(row.get("parent")));
    }

    private boolean clash(Map<String, String> one, Map<String, String> other) {
        return given.uniqueKeys().stream().anyMatch(columns -> same(columns, one, other));
    }

    private static boolean same(List<String> columns, Map<String, String> one, Map<String, String> other) {
        for (String column : columns) {
            if (one.get(column) == null
                    || other.get(column) == null
                    || !folded(one.get(column)).equals(folded(other.get(column)))) {
                return false;
            }
        }
        return !columns.isEmpty();
    }

    private static String folded(String text) {
        return text.stripTrailing().toLowerCase(Locale.ROOT).replace('é', 'e');
    }
}
