package io.lading.endtoend.faults.seeded;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

/** What can go wrong. {@link FaultInjector} brings each about. The slow ones have less weight. */
enum FaultKind {
    /** Every connection is closed. */
    CUT(30, Topology.ANY),
    /** A statement or its answer is swallowed, and the socket stays open. */
    STALL(4, Topology.ANY),
    /** Lading gets SIGKILL. */
    KILL(12, Topology.ANY),
    /** Lading gets SIGTERM. */
    TERMINATE(3, Topology.ANY),
    /** The server gets SIGKILL, and restarts with all its commits. */
    SERVER_KILL(6, Topology.SINGLE_SERVER),
    /** The same without its last commits. */
    LOST_COMMITS(10, Topology.SINGLE_SERVER),
    /** The primary gets SIGKILL, and a replica that lags takes its place. */
    FAILOVER(10, Topology.REPLICA_PAIR),
    /** Every connection is closed, and new ones reach the other node of a Galera cluster. */
    NODE_SWITCH(8, Topology.GALERA);

    /** The servers that a fault needs. */
    enum Topology {
        ANY,
        SINGLE_SERVER,
        REPLICA_PAIR,
        GALERA
    }

    private static final int MAX_PER_ROUND = 6;

    private final int weight;
    private final Topology topology;

    FaultKind(int weight, Topology topology) {
        this.weight = weight;
        this.topology = topology;
    }

    static FaultKind named(String word) {
        return valueOf(word.toUpperCase(Locale.ROOT).replace('-', '_'));
    }

    /** The faults of one round, which all suit the topology of the first. */
    static List<FaultKind> choose(SeededRandom random, List<FaultKind> allowed) {
        List<FaultKind> weighted = new ArrayList<>();
        allowed.forEach(kind -> weighted.addAll(Collections.nCopies(kind.weight, kind)));
        FaultKind first = random.pick(weighted);
        // A replica can be promoted only once.
        weighted.removeIf(
                kind -> kind == FAILOVER || (kind.topology != Topology.ANY && kind.topology != first.topology()));
        List<FaultKind> kinds = new ArrayList<>(List.of(first));
        for (int more = random.between(0, MAX_PER_ROUND - 1); more > 0 && !weighted.isEmpty(); more--) {
            kinds.add(random.pick(weighted));
        }
        return kinds;
    }

    Topology topology() {
        return topology == Topology.ANY ? Topology.SINGLE_SERVER : topology;
    }

    boolean stopsLading() {
        return this == KILL || this == TERMINATE;
    }

    boolean losesCommits() {
        return this == LOST_COMMITS || this == FAILOVER;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
