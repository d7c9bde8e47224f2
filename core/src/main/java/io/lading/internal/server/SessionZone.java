package io.lading.internal.server;

import java.time.Instant;
import java.time.ZoneOffset;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A session's time zone, which is the server's except while {@link #atFixedOffset} runs. */
final class SessionZone {
    /** The most that MariaDB takes. */
    private static final int MAX_OFFSET_SECONDS = 13 * 3600;

    private final Session session;
    private @Nullable ServerZone zone;
    private @Nullable ZoneOffset fixedOffset;

    SessionZone(Session session) {
        this.session = session;
    }

    ServerZone zone() {
        if (zone == null) {
            zone = ZoneProbe.read(session);
        }
        return zone;
    }

    <T> T atFixedOffset(Function<ZoneOffset, T> work) {
        if (fixedOffset != null) {
            return work.apply(fixedOffset);
        }
        ZoneOffset offset = ZoneOffset.ofTotalSeconds(Math.min(
                MAX_OFFSET_SECONDS, zone().rules().getOffset(Instant.now()).getTotalSeconds()));
        set(offset.getId().replace("Z", "+00:00"));
        fixedOffset = offset;
        T result;
        try {
            result = work.apply(offset);
        } catch (RuntimeException e) {
            restoreAfter(e);
            throw e;
        }
        restore();
        return result;
    }

    private void restoreAfter(RuntimeException failure) {
        try {
            restore();
        } catch (ServerException e) {
            session.close();
            failure.addSuppressed(e);
        }
    }

    private void restore() {
        fixedOffset = null;
        set(zone().name());
    }

    private void set(String name) {
        session.execute("SET SESSION time_zone = " + Sql.literal(name));
    }
}
