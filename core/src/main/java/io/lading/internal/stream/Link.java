package io.lading.internal.stream;

import io.lading.StoppedException;
import io.lading.internal.job.Target;
import io.lading.internal.ledger.Fingerprint;
import io.lading.internal.server.Catalog;
import io.lading.internal.server.Grants;
import io.lading.internal.server.ServerException;
import io.lading.internal.server.Session;
import io.lading.internal.server.Sessions;
import io.lading.internal.server.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A way to the server that opens when it is needed, and again after it broke. One thread uses it; any may close it. */
final class Link implements AutoCloseable {
    private static final int LOCK_WAIT_SECONDS = 30;

    private record Open(Sessions sessions, List<Session> writing, Grants grants) {}

    private final Target target;
    private volatile @Nullable Open open;
    private boolean reopened;

    Link(Target target) {
        this.target = target;
    }

    private Open open() {
        Open current = open;
        if (current == null) {
            Sessions sessions = new Sessions(target);
            try {
                Session first = sessions.open();
                current = new Open(sessions, new ArrayList<>(List.of(first)), Grants.read(first));
            } catch (RuntimeException e) {
                sessions.close();
                throw e;
            }
            open = current;
            reopened = true;
        }
        return current;
    }

    Session session() {
        return open().writing().get(0);
    }

    /** Opens it, and tells whether it has had to connect since the last call. */
    boolean takeReopened() {
        open();
        boolean was = reopened;
        reopened = false;
        return was;
    }

    /** As many as are wanted, or as the server will give. */
    List<Session> sessions(int wanted) {
        Open current = open();
        return current.sessions().topUp(current.writing(), wanted);
    }

    Grants grants() {
        return open().grants();
    }

    Catalog catalog() {
        return new Catalog(session(), grants());
    }

    /** For work that can be done twice. A session that has lain idle may have outlived its server. */
    <T extends @Nullable Object> T retryingOnce(Supplier<T> work) {
        for (boolean again = open != null; ; again = false) {
            try {
                return work.get();
            } catch (ServerException e) {
                close();
                if (!again || !e.isConnectionLost()) {
                    throw e.explained();
                }
            }
        }
    }

    /** Runs {@code work} while no other stream alters the table. */
    <T> T alone(String table, Supplier<T> work) {
        String lock = Sql.literal(Fingerprint.lockName(session().facts(), table, "alter"));
        if (session().number("SELECT GET_LOCK(" + lock + ", " + LOCK_WAIT_SECONDS + ")") != 1) {
            throw new StoppedException("Another stream is altering table " + table + ".", null);
        }
        try {
            return work.get();
        } finally {
            // Hanging up frees the lock, whatever state the session is in.
            close();
        }
    }

    @Override
    public void close() {
        Open current = open;
        open = null;
        if (current != null) {
            current.sessions().close();
        }
    }
}
