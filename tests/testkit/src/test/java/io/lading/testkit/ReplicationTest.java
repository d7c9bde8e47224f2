package io.lading.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ReplicationTest {
    private static final String IDS = "SELECT GROUP_CONCAT(id ORDER BY id) FROM t";

    @Test
    void eachGaleraNodeGetsTheOthersWrites() {
        try (GaleraCluster cluster = GaleraCluster.start()) {
            TestDatabase first = cluster.newDatabase();
            TestDatabase second = first.on(cluster.second());
            first.execute("CREATE TABLE t (id INT PRIMARY KEY)", "INSERT INTO t VALUES (1)");
            cluster.awaitCatchUp();
            second.execute("INSERT INTO t VALUES (2)");
            cluster.awaitCatchUp();

            assertThat(first.value(IDS)).isEqualTo("1,2");
            assertThat(second.value(IDS)).isEqualTo("1,2");
        }
    }

    @ParameterizedTest
    @MethodSource("io.lading.testkit.TestServer#kinds")
    void aPromotedReplicaLacksWhatWasHeldBack(ServerKind kind) {
        try (ReplicaPair pair = ReplicaPair.start(kind)) {
            TestDatabase database = pair.newDatabase();
            database.execute("CREATE TABLE t (id INT PRIMARY KEY)");
            pair.holdReplication();
            database.execute("INSERT INTO t VALUES (1)");
            pair.resumeReplication();
            pair.holdReplication();
            database.execute("INSERT INTO t VALUES (2)");

            assertThat(database.on(pair.promoteReplica()).value(IDS)).isEqualTo("1");
        }
    }
}
