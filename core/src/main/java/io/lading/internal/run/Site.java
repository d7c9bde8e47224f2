package io.lading.internal.run;

import io.lading.ProgressListener;
import io.lading.StoppedException;
import io.lading.internal.ddl.Swap;
import io.lading.internal.ddl.WorkTable;
import io.lading.internal.job.Workers;
import io.lading.internal.ledger.Fingerprint;
import io.lading.internal.ledger.JobIdentity;
import io.lading.internal.ledger.Ledger;
import io.lading.internal.server.Catalog;
import io.lading.internal.server.Grants;
import io.lading.internal.server.Session;
import io.lading.internal.server.Sessions;
import java.util.Objects;

/** One attempt's hold on the server: its sessions, what the account may do, and the table's ledger entries. */
public record Site(Sessions sessions, Session session, Grants grants, Catalog catalog, Ledger ledger, String table)
        implements AutoCloseable {
    /** Long enough for the server to notice that a killed process's connection has closed. */
    private static final int TWIN_WAIT_SECONDS = 2;

    public static Site open(Run run) {
        String table = run.table();
        Sessions sessions = new Sessions(run.job().target());
        try {
            Session session = sessions.open();
            Grants grants = Grants.read(session);
            return new Site(
                    sessions,
                    session,
                    grants,
                    new Catalog(session, grants, run.job().sqoop().procedure()),
                    Ledger.open(session, grants, table),
                    table);
        } catch (RuntimeException e) {
            sessions.close();
            throw e;
        }
    }

    /**
     * Takes two locks. The first belongs to this very command, and turns its twin away; it lives on an idle session,
     * which ends the moment its process does. The second belongs to the table and is waited for; it lives on the
     * session that runs the DDL, so it outlasts any statement that a killed process left running.
     *
     * @param waitsForTwin whether the first lock may still be held by this process's own lost connection
     */
    public void lock(Run run, boolean waitsForTwin) {
        Session idle = Objects.requireNonNullElse(sessions.openSpare(), session);
        String twinLock = lockName(table, new JobIdentity(run.job()).command(run.files()));
        if (waitsForTwin) {
            await(idle, twinLock, run.listener());
        } else if (!tryLock(idle, twinLock, TWIN_WAIT_SECONDS)) {
            throw new StoppedException("The same load into table " + table + " is running already.", null);
        }
        await(session, lockName(table, ""), run.listener());
        ledger.refresh(catalog);
    }

    /** Runs {@code work} if no load into the other table is under way. */
    public void ifIdle(String otherTable, Runnable work) {
        String name = lockName(otherTable, "");
        if (tryLock(session, name, 0)) {
            try {
                work.run();
            } finally {
                session.rows("SELECT RELEASE_LOCK('" + name + "')");
            }
        }
    }

    private void await(Session holder, String name, ProgressListener listener) {
        for (int seconds = 0; !tryLock(holder, name, 1); seconds++) {
            if (seconds == 0) {
                listener.say("Waiting for another load into table " + table + " to end.");
            }
            Workers.requireRunning();
        }
    }

    private static boolean tryLock(Session holder, String name, int seconds) {
        return holder.number("SELECT GET_LOCK('" + name + "', " + seconds + ")") == 1;
    }

    private String lockName(String ofTable, String purpose) {
        return Fingerprint.lockName(session.facts(), ofTable, purpose);
    }

    public WorkTable workTable() {
        return new WorkTable(session, catalog, table);
    }

    public Swap swap() {
        return new Swap(session, catalog, ledger, table);
    }

    @Override
    public void close() {
        sessions.close();
    }
}
