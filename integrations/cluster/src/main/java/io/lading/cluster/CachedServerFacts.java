package io.lading.cluster;

import static java.util.Objects.requireNonNull;

import io.lading.internal.server.Queries;
import io.lading.internal.server.ServerFlavor;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The answers that the server gave while the codecs were made, so that tasks can make them without a connection. */
final class CachedServerFacts implements Queries, Serializable {
    private static final long serialVersionUID = 1L;

    private final transient @Nullable Queries server;
    private final ServerFlavor flavor;
    private final Map<String, List<List<@Nullable String>>> byQuery = new HashMap<>();

    CachedServerFacts(Queries server) {
        this.server = server;
        flavor = server.flavor();
    }

    @Override
    public ServerFlavor flavor() {
        return flavor;
    }

    @Override
    public List<List<@Nullable String>> rows(String sql) {
        return byQuery.computeIfAbsent(sql, unknown -> requireNonNull(server).rows(unknown));
    }
}
