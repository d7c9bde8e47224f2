package io.lading.internal.load.context;

import io.lading.LadingException;
import io.lading.Message;
import io.lading.internal.job.CompleteMessageException;
import io.lading.internal.server.ServerException;
import io.lading.internal.server.Session;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The transaction whose COMMIT completes the loads of one or more tables on a session. Each table joins it, and it
 * commits when the last of them is ready.
 */
public final class FinalTransaction {
    private final Session session;
    private final boolean hasLedger;
    private final List<String> tables = new ArrayList<>();
    private boolean mayDoubleRows;
    private int readyTables;
    private boolean isOpen;

    FinalTransaction(Session session, boolean hasLedger) {
        this.session = session;
        this.hasLedger = hasLedger;
    }

    /** Adds a table, for which a second run of the load adds its rows twice if {@code isHarmfulToRepeat}. */
    public void join(String table, boolean isHarmfulToRepeat) {
        tables.add(table);
        mayDoubleRows |= isHarmfulToRepeat;
    }

    /** Starts it, unless it has started. No DDL may follow until it is committed. */
    public void begin() {
        if (!isOpen) {
            session.execute("START TRANSACTION");
            isOpen = true;
        }
    }

    /** Says that one more table is ready, and commits if it is the last. */
    public void commitIfLast() {
        if (readyTables + 1 == tables.size()) {
            try {
                session.execute("COMMIT");
            } catch (ServerException e) {
                if (hasLedger || !e.isConnectionLost()) {
                    throw e;
                }
                throw unknownOutcome("The answer to the COMMIT was lost", String.join(", ", tables), mayDoubleRows, e);
            }
        }
        readyTables++;
    }

    public boolean isCommitted() {
        return isOpen && readyTables == tables.size();
    }

    /**
     * The failure for a load whose COMMIT may or may not have held, where no ledger can tell.
     *
     * @param mayDoubleRows whether running the load again could add its rows twice
     */
    public static LadingException unknownOutcome(
            String because, String table, boolean mayDoubleRows, @Nullable Throwable cause) {
        String unknown = because + ", and the account can keep no ledger, so the outcome is unknown: table " + table
                + " has all of the load or none.";
        return mayDoubleRows
                ? new CompleteMessageException(
                        LadingException.Kind.REFUSED,
                        Message.of(unknown + " Look, or use lading verify, before you load again."),
                        cause)
                : new CompleteMessageException(
                        LadingException.Kind.INTERRUPTED, Message.of(unknown + " It is safe to run it again."), cause);
    }
}
