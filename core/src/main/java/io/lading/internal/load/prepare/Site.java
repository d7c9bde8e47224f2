package io.lading.internal.load.prepare;

import io.lading.internal.ledger.Ledger;
import io.lading.internal.server.Catalog;
import io.lading.internal.server.Grants;
import io.lading.internal.server.Session;
import io.lading.internal.server.Sessions;
import io.lading.internal.write.table.TableSwap;
import io.lading.internal.write.table.WorkTable;

/** One attempt's hold on the server: its sessions, what the account may do, and the table's ledger entries. */
public record Site(
        Sessions sessions, Session session, Grants grants, Catalog catalog, Ledger ledger, TableLock lock, String table)
        implements AutoCloseable {
    public static Site open(Run run) {
        String table = run.table();
        Sessions sessions = new Sessions(run.job().target());
        try {
            Session session = sessions.open();
            Grants grants = Grants.read(session);
            Ledger ledger = Ledger.open(session, grants, table);
            return new Site(
                    sessions,
                    session,
                    grants,
                    new Catalog(session, grants, run.job().sqoop().procedure()),
                    ledger,
                    new TableLock(session, ledger, table, run.id()),
                    table);
        } catch (RuntimeException e) {
            sessions.close();
            throw e;
        }
    }

    /** On a retry, this process's own lost connection may still hold a lock, and is waited for. */
    public void awaitTurn(Run run, boolean isRetry) {
        lock.acquire(run, sessions, isRetry);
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
