package io.lading.internal.server;

import io.lading.LadingException;
import io.lading.internal.job.ServerAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** The sessions of one attempt at a job, so that all can be ended at once. Safe for use by several threads. */
public final class Sessions implements AutoCloseable {
    private final ServerAddress target;
    private final List<Session> opened = new CopyOnWriteArrayList<>();

    public Sessions(ServerAddress target) {
        this.target = target;
    }

    public Session open() {
        return keep(Session.open(target));
    }

    private Session keep(Session session) {
        opened.add(session);
        return session;
    }

    /** One more session, or null if the server has none to spare. */
    public @Nullable Session openSpare() {
        try {
            return keep(Session.on(target.connectSpare(), target));
        } catch (LadingException e) {
            return null;
        }
    }

    /** Adds spare sessions to a list until it has as many as are wanted, or as the server will give. */
    public List<Session> topUp(List<Session> sessions, int wanted) {
        while (sessions.size() < wanted) {
            Session spare = openSpare();
            if (spare == null) {
                break;
            }
            sessions.add(spare);
        }
        return List.copyOf(sessions);
    }

    /** The session that was opened second, if any was. */
    public @Nullable Session second() {
        return opened.size() > 1 ? opened.get(1) : null;
    }

    @Override
    public void close() {
        opened.forEach(Session::close);
    }
}
