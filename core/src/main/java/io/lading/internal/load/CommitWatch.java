package io.lading.internal.load;

import io.lading.internal.ledger.Fingerprint;
import io.lading.internal.load.context.TargetConnection;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Notices if the server loses tables that a job has finished, as a crash or a failover can make it. Each finished group
 * leaves a mark in the ledger; a server loses only its latest commits, so where the mark is, the rows are too.
 */
final class CommitWatch {
    /** For a job of one group, which asks the server about its own commit. */
    static final CommitWatch NONE = new CommitWatch(null);

    private final @Nullable String id;
    private final Map<String, String> markByTable = new ConcurrentHashMap<>();

    private CommitWatch(@Nullable String id) {
        this.id = id;
    }

    static CommitWatch under(String id) {
        return new CommitWatch(id);
    }

    /** Call it on the connection that has committed or seen a group's rows. */
    void mark(TargetConnection target) {
        if (id != null && target.ledger().isAvailable()) {
            String mark = Fingerprint.fresh();
            markByTable.remove(target.table());
            target.ledger().create();
            target.ledger().saveJobEntry(id, mark);
            markByTable.put(target.table(), mark);
        }
    }

    /** Whether the server still has all that was marked. */
    boolean holds(TargetConnection target) {
        Map<String, String> known = Map.copyOf(markByTable);
        if (id == null || known.isEmpty()) {
            return true;
        }
        Set<String> stored = target.ledger().jobEntries(id);
        // Another thread may have replaced its table's mark meanwhile.
        return known.entrySet().stream()
                .allMatch(mark ->
                        stored.contains(mark.getValue()) || !mark.getValue().equals(markByTable.get(mark.getKey())));
    }
}
