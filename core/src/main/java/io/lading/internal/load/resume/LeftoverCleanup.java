package io.lading.internal.load.resume;

import io.lading.LadingException;
import io.lading.internal.ledger.Ledger;
import io.lading.internal.ledger.LoadRecord;
import io.lading.internal.load.context.TargetConnection;
import io.lading.internal.server.ServerException;
import io.lading.internal.server.catalog.Catalog;
import io.lading.internal.write.table.HelperIndex;
import io.lading.internal.write.table.TableSwap;
import io.lading.internal.write.table.WorkTable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finishes or clears away what earlier loads left in the database. The table's lock must be held. */
public record LeftoverCleanup(TargetConnection target, String table) {
    public LeftoverCleanup(TargetConnection target) {
        this(target, target.table());
    }

    /**
     * Finishes a table swap that a killed load left half done, and drops a helper index that it left.
     *
     * @return the load whose swap is finished now, if any
     */
    @Nullable
    public LoadRecord finishInterruptedWork() {
        LoadRecord finished = null;
        Ledger ledger = ledger();
        TableSwap swap = new TableSwap(target.session(), target.catalog(), ledger, table);
        for (LoadRecord load : ledger.unfinished()) {
            target.catalog().expectForeignKeyChanges();
            ledger.awaitCommits(load.id());
            if (swap.hasHappened(load)) {
                finished = swap.finish(load);
                continue;
            }
            if (load.state() != LoadRecord.State.WRITING) {
                ledger.save(load.withState(LoadRecord.State.WRITING));
            }
            if (!load.plan().foreignKeyNames().isEmpty()) {
                swap.foreignKeys().removeFromWorkTable();
            }
        }
        if (HelperIndex.isAmong(
                Catalog.ifExists(() -> target.catalog().indexes(table)).orElse(List.of()))) {
            HelperIndex.drop(target.session(), table);
        }
        return finished;
    }

    /** Drops the work table, and only then the record by which a later load could find it. */
    public void dropWorkTable() {
        List<LoadRecord> unfinished = ledger().unfinished();
        WorkTable work = new WorkTable(target.session(), target.catalog(), table);
        // The look for it lists the database, which hundreds of small private tables should not each pay for.
        if (!unfinished.isEmpty() || (!target.destination().isPrivate() && work.exists())) {
            work.drop();
        }
        for (LoadRecord load : unfinished) {
            if (load.plan().workTable()) {
                ledger().forget(load.id());
            }
        }
    }

    /** The same, if it is this load's and has not been swapped in. */
    public void dropWorkTableOf(String id) {
        LoadRecord load = ledger().find(id);
        if (load != null && load.plan().workTable() && !target.swap().hasHappened(load)) {
            ledger().save(load.withState(LoadRecord.State.WRITING));
            dropWorkTable();
        }
    }

    /** Forgets the unfinished loads that got nothing done. */
    public void forgetEmptyLoadsExcept(@Nullable LoadRecord kept) {
        for (LoadRecord load : ledger().unfinished()) {
            if (!load.equals(kept)
                    && !load.plan().workTable()
                    && ledger().committedRanges(load.id()).isEmpty()) {
                ledger().forget(load.id());
            }
        }
    }

    /** Clears other tables' abandoned work, and prunes the ledger. It never fails the load that does it. */
    public void cleanOtherTables() {
        quietly(() -> {
            for (String other : ledger().neglectedTables()) {
                LeftoverCleanup theirs = new LeftoverCleanup(target, other);
                quietly(() -> target.lock().ifIdle(other, () -> {
                    theirs.finishInterruptedWork();
                    theirs.dropWorkTable();
                }));
            }
            ledger().prune(target.grants());
        });
    }

    private static void quietly(Runnable cleanup) {
        try {
            cleanup.run();
        } catch (ServerException | LadingException e) {
            // A later load tries again.
        }
    }

    private Ledger ledger() {
        return target.ledger().of(table);
    }
}
