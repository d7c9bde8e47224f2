package io.lading.internal.server;

import java.util.concurrent.TimeUnit;

/** How long a server had been running at one moment, by which a later session can tell a restart or a failover. */
public record ServerUptime(String node, long seconds, long readAtNanos) {
    public static ServerUptime read(Session session) {
        return new ServerUptime(session.facts().node(), session.statusSum("GLOBAL", "'Uptime'"), System.nanoTime());
    }

    /** Whether the session is on that same server, and it has been running ever since. */
    public boolean continuesOn(Session session) {
        long elapsed = TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - readAtNanos);
        ServerUptime now = read(session);
        return node.equals(now.node) && now.seconds >= seconds + elapsed;
    }
}
