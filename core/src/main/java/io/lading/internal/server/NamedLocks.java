package io.lading.internal.server;

/** GET_LOCK, on a server that may deny it, as Percona XtraDB Cluster does. */
public final class NamedLocks {
    private boolean denied;

    /** True also where the server denies named locks. */
    public boolean tryLock(Session holder, String name, int seconds) {
        try {
            return denied || holder.number("SELECT GET_LOCK(" + Sql.literal(name) + ", " + seconds + ")") == 1;
        } catch (ServerException e) {
            if (!e.isUnsupported()) {
                throw e;
            }
            denied = true;
            return true;
        }
    }

    public void release(Session holder, String name) {
        if (!denied) {
            holder.rows("SELECT RELEASE_LOCK(" + Sql.literal(name) + ")");
        }
    }

    /** Whether a lock that has been taken holds off every other writer. */
    public boolean holdEverywhere(Session holder) {
        return !denied && !holder.facts().multiPrimary();
    }

    /** The server on which a lock that has been taken holds; empty if none. */
    public String node(Session holder) {
        return denied ? "" : holder.facts().node();
    }
}
