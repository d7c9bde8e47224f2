package io.lading.internal.server;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads from a server. */
public interface Queries {
    ServerFlavor flavor();

    /** Every row of a query, as text. A failure is an unchecked exception. */
    List<List<@Nullable String>> rows(String sql);

    /** The session's time zone. */
    default ServerZone zone() {
        return ZoneProbe.read(this);
    }
}
