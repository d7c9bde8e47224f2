package io.lading.internal.load.resume;

import io.lading.LadingException;
import io.lading.internal.ledger.Ledger;
import io.lading.internal.ledger.LoadRecord;
import io.lading.internal.load.prepare.Site;
import io.lading.internal.server.ServerException;
import io.lading.internal.write.table.HelperIndex;
import io.lading.internal.write.table.TableSwap;
import io.lading.internal.write.table.WorkTable;
import org.jspecify.annotations.Nullable;

/** Finishes or clears away what earlier loads left in the database. The table's lock must be held. */
public record Tidying(Site site, String table) {
    public Tidying(Site site) {
        this(site, site.table());
    }

    /**
     * Brings the table to a state that a load can start from.
     *
     * @return the load whose swap was half done, and is finished now
     */
    @Nullable
    public LoadRecord settle() {
        LoadRecord finished = null;
        Ledger ledger = ledger();
        TableSwap swap = new TableSwap(site.session(), site.catalog(), ledger, table);
        for (LoadRecord load : ledger.unfinished()) {
            ledger.awaitCommits(load.id());
            if (swap.hasHappened(load)) {
                finished = swap.finish(load);
            } else if (load.state() != LoadRecord.State.WRITING) {
                ledger.save(load.in(LoadRecord.State.WRITING));
            }
        }
        if (site.catalog().exists(table) && HelperIndex.isAmong(site.catalog().indexes(table))) {
            HelperIndex.drop(site.session(), table);
        }
        return finished;
    }

    /** Drops the work table, and only then the record by which a later load could find it. */
    public void forgetWork() {
        new WorkTable(site.session(), site.catalog(), table).drop();
        for (LoadRecord load : ledger().unfinished()) {
            if (load.route().workTable()) {
                ledger().forget(load.id());
            }
        }
    }

    /** The same, if it is this load's and has not been swapped in. */
    public void forgetWorkIfOf(String id) {
        LoadRecord load = ledger().find(id);
        if (load != null && load.route().workTable() && !site.swap().hasHappened(load)) {
            ledger().save(load.in(LoadRecord.State.WRITING));
            forgetWork();
        }
    }

    /** Forgets the unfinished loads that got nothing done. */
    public void forgetIdleBut(@Nullable LoadRecord kept) {
        for (LoadRecord load : ledger().unfinished()) {
            if (!load.equals(kept)
                    && !load.route().workTable()
                    && ledger().progress(load.id()).isEmpty()) {
                ledger().forget(load.id());
            }
        }
    }

    /** Clears other tables' abandoned work, and prunes the ledger. It never fails the load that does it. */
    public void sweep() {
        quietly(() -> {
            for (String other : ledger().neglectedTables()) {
                Tidying theirs = new Tidying(site, other);
                quietly(() -> site.lock().ifIdle(other, () -> {
                    theirs.settle();
                    theirs.forgetWork();
                }));
            }
            ledger().prune(site.grants());
        });
    }

    private static void quietly(Runnable chore) {
        try {
            chore.run();
        } catch (ServerException | LadingException e) {
            // A later load tries again.
        }
    }

    private Ledger ledger() {
        return site.ledger().of(table);
    }
}
