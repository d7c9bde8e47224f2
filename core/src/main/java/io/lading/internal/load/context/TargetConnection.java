package io.lading.internal.load.context;

import io.lading.internal.ledger.Ledger;
import io.lading.internal.server.Catalog;
import io.lading.internal.server.Grants;
import io.lading.internal.server.ServerException;
import io.lading.internal.server.Session;
import io.lading.internal.server.Sessions;
import io.lading.internal.write.table.TableSwap;
import io.lading.internal.write.table.WorkTable;
import java.util.function.Function;

/**
 * One attempt's connection to the table that it loads. A retry opens a new one.
 *
 * @param sessions all of the attempt's sessions, which close with it
 * @param session the first of them, which runs the queries and the DDL
 */
public record TargetConnection(
        Sessions sessions, Session session, Grants grants, Catalog catalog, Ledger ledger, TableLock lock, String table)
        implements AutoCloseable {

    public static TargetConnection open(LoadContext context) {
        String table = context.table();
        Sessions sessions = context.resources().connections();
        try {
            Session session = sessions.open();
            Grants grants = Grants.read(session);
            Ledger ledger = Ledger.open(session, grants, table);
            Catalog catalog = new Catalog(session, grants, context.job().procedure());
            return new TargetConnection(
                    sessions,
                    session,
                    grants,
                    catalog,
                    ledger,
                    new TableLock(session, ledger, table, context.runId()),
                    table);
        } catch (RuntimeException e) {
            sessions.close();
            throw e;
        }
    }

    /** Runs work that is not retried on a connection of its own, and words a server's error for the user. */
    public static <T> T using(LoadContext context, Function<TargetConnection, T> work) {
        try (TargetConnection target = open(context)) {
            return work.apply(target);
        } catch (ServerException e) {
            throw e.explained();
        }
    }

    /**
     * Waits until no other load is writing to the table.
     *
     * @param isRetry whether this process's own lost connection may still hold a lock, and so is waited for too
     */
    public void lockTable(LoadContext context, boolean isRetry) {
        lock.acquire(context, sessions, isRetry);
        ledger.refresh(catalog);
    }

    public WorkTable workTable() {
        return new WorkTable(session, catalog, table);
    }

    public TableSwap swap() {
        return new TableSwap(session, catalog, ledger, table);
    }

    @Override
    public void close() {
        lock.close();
        sessions.close();
    }
}
