package io.lading.internal.load.references;

import io.lading.internal.server.ServerException;
import io.lading.internal.value.ColumnCodec;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Finds the orphans of a job's tables: parents first, and round a cycle until no more turn up. */
final class OrphanSearch implements AutoCloseable {
    private record Referenced(String table, List<String> columns) {}

    private record InputRow(TableResult table, int ordinal) {}

    private final KeyTools tools;
    private final KeyObstacles obstacles;
    private final List<InputReferences> references;
    private final Map<InputReferences, Boolean> judgeable = new HashMap<>();
    private final Set<TableResult> settled = new HashSet<>();
    private final Map<Referenced, ParentValues> finalValues = new HashMap<>();

    OrphanSearch(KeyTools tools, KeyObstacles obstacles, List<InputReferences> references) {
        this.tools = tools;
        this.obstacles = obstacles;
        this.references = references;
    }

    List<InputReferences> from(TableResult child) {
        return references.stream().filter(each -> each.child == child).toList();
    }

    /** Completes the table's {@link TableResult#lacksParent}. */
    void settle(TableResult table) {
        if (settled.contains(table)) {
            return;
        }
        Set<TableResult> cycle = new LinkedHashSet<>(List.of(table));
        ancestors(table).stream()
                .filter(other -> ancestors(other).contains(table))
                .forEach(cycle::add);
        List<InputReferences> inCycle = new ArrayList<>();
        for (InputReferences each : references) {
            if (!cycle.contains(each.child)) {
                continue;
            }
            unlessHidden(each, () -> {
                if (each.sorted().isEmpty() || !canJudge(each)) {
                    return;
                }
                if (cycle.contains(each.parent)) {
                    inCycle.add(each);
                } else {
                    if (each.parent != null) {
                        settle(each.parent);
                    }
                    each.judge(finalValues(each));
                }
            });
        }
        settleCycle(cycle, inCycle);
        settled.addAll(cycle);
    }

    private Set<TableResult> ancestors(TableResult table) {
        Set<TableResult> found = new LinkedHashSet<>();
        Deque<TableResult> waiting = new ArrayDeque<>(List.of(table));
        while (!waiting.isEmpty()) {
            for (InputReferences each : from(waiting.remove())) {
                if (each.parent != null && found.add(each.parent)) {
                    waiting.add(each.parent);
                }
            }
        }
        return found;
    }

    private void settleCycle(Set<TableResult> cycle, List<InputReferences> keys) {
        long before = -1;
        while (!keys.isEmpty() && before != lacking(cycle)) {
            before = lacking(cycle);
            for (InputReferences each : keys) {
                forgetValuesOf(cycle);
                each.judgeInCycle(finalValues(each));
            }
            followDependents(cycle, keys);
        }
        keys.forEach(InputReferences::forgetDependents);
    }

    private static long lacking(Set<TableResult> tables) {
        return tables.stream()
                .mapToLong(table -> table.lacksParent.cardinality())
                .sum();
    }

    /** Drops the values that were worked out before the latest orphans were found. */
    private void forgetValuesOf(Set<TableResult> cycle) {
        finalValues.values().removeIf(values -> {
            boolean isStale = cycle.stream().anyMatch(values::isOutdatedBy);
            if (isStale) {
                values.close();
            }
            return isStale;
        });
    }

    /** A round finds one generation of orphans. This finds the rest at once, so that a long chain takes few rounds. */
    private static void followDependents(Set<TableResult> cycle, List<InputReferences> keys) {
        Deque<InputRow> waiting = new ArrayDeque<>();
        for (TableResult table : cycle) {
            BitSet known = (BitSet) table.lacksParent.clone();
            known.stream().forEach(first -> {
                waiting.add(new InputRow(table, first));
                while (!waiting.isEmpty()) {
                    InputRow orphan = waiting.remove();
                    keys.stream()
                            .filter(each -> each.parent == orphan.table())
                            .forEach(each -> each.eachDependent(orphan.ordinal(), ordinal -> {
                                if (each.markLacking(ordinal)) {
                                    waiting.add(new InputRow(each.child, ordinal));
                                }
                            }));
                }
            });
        }
    }

    /** The values that the parent has, as far as its orphans are known. They are worked out once for all its children. */
    ParentValues finalValues(InputReferences child) {
        Referenced referenced = referenced(child);
        ParentValues values = finalValues.get(referenced);
        if (values == null) {
            TableResult parent = child.parent;
            values = parent != null
                    ? ParentValues.of(parent, parent.keys.placesOf(child.key.parentColumns()), tools.keptSorter())
                    : outsideValues(child);
            finalValues.put(referenced, values);
        }
        return values;
    }

    private Referenced referenced(InputReferences child) {
        return new Referenced(tools.identity(child.key.parent()), child.key.parentColumns());
    }

    private ParentValues outsideValues(InputReferences child) {
        List<ColumnCodec> codecs = obstacles.parentColumns(child).stream()
                .map(column -> tools.codecs.of(column, null))
                .toList();
        int[] columns = IntStream.range(0, codecs.size()).toArray();
        List<StoredKeyReader.Lookup> lookups = references.stream()
                .filter(each -> referenced(each).equals(referenced(child)) && canJudge(each))
                .map(each -> new StoredKeyReader.Lookup(columns, each.sorted()))
                .toList();
        return ParentValues.of(
                new StoredKeyReader(tools, child.key.parent(), codecs, "TRUE"), lookups, tools.keptSorter());
    }

    /** What the job's rows look for in one of its tables. */
    List<StoredKeyReader.Lookup> lookupsIn(TableResult parent) {
        return references.stream()
                .filter(each -> each.parent == parent && obstacles.comparesAlike(each))
                .map(each -> new StoredKeyReader.Lookup(parent.keys.placesOf(each.key.parentColumns()), each.sorted()))
                .toList();
    }

    private boolean canJudge(InputReferences each) {
        return judgeable.computeIfAbsent(each, any -> {
            String obstacle = obstacles.of(each);
            if (obstacle != null && !each.sorted().isEmpty()) {
                each.doubt(obstacle);
            }
            return obstacle == null;
        });
    }

    /** The account may not be allowed to read a parent outside the job. */
    private static void unlessHidden(InputReferences each, Runnable work) {
        try {
            work.run();
        } catch (ServerException e) {
            if (each.parent != null || !(e.isDenied() || e.code() == ServerException.NO_SUCH_TABLE)) {
                throw e;
            }
            each.doubt("the parent cannot be read (" + e.text() + ")");
        }
    }

    @Override
    public void close() {
        finalValues.values().forEach(ParentValues::close);
    }
}
