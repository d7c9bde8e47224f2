package io.lading.endtoend.faults;

import static io.lading.endtoend.faults.Tables.assertOnlyLedgerRemains;
import static io.lading.endtoend.faults.Tables.content;
import static io.lading.endtoend.faults.Tables.csv;
import static io.lading.endtoend.faults.Tables.expected;
import static io.lading.endtoend.faults.Tables.ids;
import static org.assertj.core.api.Assertions.assertThat;

import io.lading.endtoend.Lading;
import io.lading.endtoend.Lading.Result;
import io.lading.testkit.FaultProxy;
import io.lading.testkit.FaultProxy.Moment;
import io.lading.testkit.GaleraCluster;
import io.lading.testkit.TestDatabase;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Loads into one table through both nodes of a cluster, where a named lock holds on one node only. */
class GaleraLoadTest {
    private static GaleraCluster cluster;

    @TempDir
    Path folder;

    @BeforeAll
    static void start() {
        cluster = GaleraCluster.start();
    }

    @AfterAll
    static void stop() {
        if (cluster != null) {
            cluster.close();
        }
    }

    /** The second load starts on the other node in the middle of the first, which waits until the second has looked twice. */
    private List<Result> loadOnBothNodes(TestDatabase database, String firstInput, String secondInput) {
        TestDatabase other = database.on(cluster.second());
        try (FaultProxy first = new FaultProxy(database);
                FaultProxy second = new FaultProxy(other)) {
            Background late = new Background(() -> new Lading(second.reroute(other.url()), folder)
                    .load(secondInput, "--table", "t", "--chunk-rows", "100"));
            first.at(Moment.BEFORE, 3, "COMMIT", () -> {
                late.start();
                Background.until(() -> second.statements().stream()
                                .filter(sql -> sql.matches("SELECT.*'lease'.*"))
                                .count()
                        >= 2);
            });
            Result early = new Lading(first.reroute(database.url()), folder)
                    .load(firstInput, "--table", "t", "--chunk-rows", "100");
            List<Result> results = List.of(early.exits(0), late.await().exits(0));
            cluster.awaitCatchUp();
            return results;
        }
    }

    @Test
    void oneAppendOnBothNodesAddsEachRowOnce() {
        TestDatabase database = cluster.newDatabase();
        database.execute(Tables.KEYLESS, Tables.ROW_ZERO);
        String input = Lading.on(database, folder).file("t.csv", csv(ids(1, 1000)));

        assertThat(loadOnBothNodes(database, input, input))
                .map(result -> result.text("status"))
                .containsExactly("done", "already_loaded");

        assertThat(content(database)).isEqualTo(expected(ids(0, 1000)));
    }

    @Test
    void twoLoadsIntoOneEmptyTableTakeTurns() {
        TestDatabase database = cluster.newDatabase();
        database.execute(Tables.KEYED);
        Lading lading = Lading.on(database, folder);

        assertThat(loadOnBothNodes(
                        database, lading.file("a.csv", csv(ids(1, 1000))), lading.file("b.csv", csv(ids(1001, 2000)))))
                .allMatch(result -> result.number("inserted") == 1000);

        assertThat(content(database)).isEqualTo(expected(ids(1, 2000)));
        assertOnlyLedgerRemains(database);
        assertThat(database.value("SELECT COUNT(*) FROM _lading_ledger WHERE entry = 'lease'"))
                .isEqualTo("0");
    }

    @Test
    void aLoadThatWasCutOffCarriesOnThroughEitherNode() {
        for (boolean sameNode : List.of(true, false)) {
            TestDatabase database = cluster.newDatabase();
            database.execute(Tables.KEYLESS, Tables.ROW_ZERO);
            Lading lading = Lading.on(database, folder);
            String input = lading.file("t.csv", csv(ids(1, 1000)));
            Background.stoppedAt(database, lading, Moment.AFTER, 3, "COMMIT", input, "--chunk-rows", "100");
            TestDatabase next = sameNode ? database : database.on(cluster.second());

            Result result =
                    Lading.on(next, folder).load(input, "--chunk-rows", "100").exits(0);

            assertThat(result.text("notes")).contains("Resumed");
            assertThat(content(next)).isEqualTo(expected(ids(0, 1000)));
        }
    }

    @Test
    void aClusterThatDeniesLocksStillTakesLoadsAndStreams() {
        TestDatabase database = cluster.newDatabase();
        database.execute(Tables.KEYED);
        try (FaultProxy proxy = new FaultProxy(database)) {
            proxy.refuse(
                    "SELECT GET_LOCK|SELECT RELEASE_LOCK|LOCK TABLES", 1105, "HY000", "Prohibited by pxc_strict_mode");
            Lading lading = new Lading(proxy.reroute(database.url()), folder);

            lading.loadText(csv(ids(1, 100)), "--chunk-rows", "10").exits(0);
            lading.streamText("jsonl", List.of("{\"id\":101,\"v\":707,\"note\":\"new\"}"), "--table", "t", "--evolve")
                    .exits(0);
        }
        assertThat(content(database)).isEqualTo(expected(ids(1, 101)));
        assertThat(database.value("SELECT note FROM t WHERE id = 101")).isEqualTo("new");
    }
}
