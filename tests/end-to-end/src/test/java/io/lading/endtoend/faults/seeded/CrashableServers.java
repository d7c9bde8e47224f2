package io.lading.endtoend.faults.seeded;

import io.lading.endtoend.faults.seeded.FaultKind.Topology;
import io.lading.testkit.GaleraCluster;
import io.lading.testkit.ReplicaPair;
import io.lading.testkit.ServerKind;
import io.lading.testkit.TestDatabase;
import io.lading.testkit.TestServer;
import java.util.List;

/** The servers that rounds may crash. Each starts when it is first needed, and anew after {@link #close}. */
final class CrashableServers implements AutoCloseable {
    /** A small redo log is quick to copy and to recover. */
    private static final String SMALL_LOG = "--innodb-log-file-size=16M";

    private final ServerKind kind;
    private TestServer single;
    private ReplicaPair pair;
    private GaleraCluster cluster;

    CrashableServers(ServerKind kind) {
        this.kind = kind;
    }

    TestServer single() {
        if (single == null) {
            single = TestServer.start(kind, SMALL_LOG);
        }
        return single;
    }

    ReplicaPair pair() {
        if (pair == null) {
            pair = ReplicaPair.start(kind);
        }
        return pair;
    }

    GaleraCluster cluster() {
        if (cluster == null) {
            cluster = GaleraCluster.start();
        }
        return cluster;
    }

    List<TestServer> of(Topology topology) {
        return switch (topology) {
            case ANY, SINGLE_SERVER -> List.of(single());
            case REPLICA_PAIR -> List.of(pair().primary(), pair().replica());
            case GALERA -> List.of(cluster().first(), cluster().second());
        };
    }

    /** Drops a round's database wherever it is, and leaves the servers ready for the next round. */
    void reset(Topology topology, TestDatabase database) {
        if (topology == Topology.REPLICA_PAIR) {
            pair.replicateFromNow();
        }
        database.close();
    }

    @Override
    public void close() {
        if (single != null) {
            single.close();
        }
        if (pair != null) {
            pair.close();
        }
        if (cluster != null) {
            cluster.close();
        }
        single = null;
        pair = null;
        cluster = null;
    }
}
