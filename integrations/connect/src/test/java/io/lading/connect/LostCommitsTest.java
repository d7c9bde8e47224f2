package io.lading.connect;

import static io.lading.connect.DrivenTask.PARTITION;
import static io.lading.connect.DrivenTask.append;
import static io.lading.connect.DrivenTask.own;
import static io.lading.connect.DrivenTask.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lading.testkit.FaultProxy;
import io.lading.testkit.FaultProxy.Moment;
import io.lading.testkit.OnMariaDb;
import io.lading.testkit.ReplicaPair;
import io.lading.testkit.ServerKind;
import io.lading.testkit.TestDatabase;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.sink.SinkRecord;
import org.junit.jupiter.api.Test;

/** A task whose database loses commits or rows, or is altered under it. */
class LostCommitsTest {
    private static final String INSERT = "lading.mode=insert";
    private static final String TOTALS = "SELECT CONCAT(COUNT(*), '/', COUNT(DISTINCT n)) FROM orders";

    private final List<SinkRecord> log = new ArrayList<>();

    private void grow(int records) {
        for (int count = 0; count < records; count++) {
            append(log, null, "{'n':" + log.size() + "}");
        }
    }

    @Test
    void seeksBackAfterAFailoverToAReplicaThatLags() {
        try (ReplicaPair pair = ReplicaPair.start(ServerKind.MARIADB)) {
            // The replica lacks some commits, with the task idle or busy, or lacks even the ledger.
            for (String situation : List.of("idle", "busy", "no ledger")) {
                log.clear();
                pair.replicateFromNow();
                TestDatabase database = pair.newDatabase();
                database.execute("CREATE TABLE orders (n INT)");
                if (situation.equals("no ledger")) {
                    pair.holdReplication();
                }
                try (FaultProxy proxy = new FaultProxy(database);
                        DrivenTask driven = new DrivenTask(
                                own(database, INSERT, "lading.to=" + proxy.reroute(database.url())), log)) {
                    grow(100);
                    driven.catchUp();
                    if (!situation.equals("no ledger")) {
                        pair.holdReplication();
                    }
                    grow(100);
                    driven.catchUp();

                    proxy.pointAt(pair.replica());
                    grow(situation.equals("busy") ? 100 : 0);
                    TestDatabase promoted = database.on(pair.replica());
                    String whole = log.size() + "/" + log.size();
                    driven.pollUntil(() -> whole.equals(promoted.value(TOTALS)));
                    driven.catchUp();
                    assertThat(promoted.value(TOTALS)).isEqualTo(whole);
                }
            }
        }
    }

    @OnMariaDb
    void stopsIfTheDatabaseHasLostTheOffsetThatItBeganAt(TestDatabase database) {
        grow(5);
        run(own(database, "lading.key=n"), log);
        try (DrivenTask driven = new DrivenTask(own(database, "lading.key=n"), log)) {
            grow(5);
            driven.catchUp();
            database.execute("DELETE FROM _lading_ledger");
            grow(1);
            assertThatThrownBy(driven::catchUp).hasMessageContaining("no longer has an offset for partition orders-0");
        }
    }

    @OnMariaDb
    void doesNotStartAtAGroupOffsetThatTheDatabaseHasLost(TestDatabase database) {
        AtomicReference<OffsetAndMetadata> group = new AtomicReference<>(new OffsetAndMetadata(0));
        KafkaMetadata kafka = new KafkaMetadata() {
            @Override
            public long groupOffset(TopicPartition partition) {
                return group.get().offset();
            }

            @Override
            public String groupOffsetMetadata(TopicPartition partition) {
                return group.get().metadata();
            }
        };
        Runnable runTask = () -> {
            try (DrivenTask driven = new DrivenTask(own(database, INSERT), log, kafka)) {
                driven.position = group.get().offset();
                driven.catchUp();
                group.set(driven.task
                        .preCommit(Map.of(PARTITION, new OffsetAndMetadata(driven.position)))
                        .get(PARTITION));
            }
        };
        grow(5);
        runTask.run();
        database.execute("DROP TABLE orders, _lading_ledger");
        grow(5);

        assertThatThrownBy(runTask::run).hasMessageContainingAll("no longer has an offset", "PATCH");

        group.set(new OffsetAndMetadata(0));
        runTask.run();
        assertThat(database.value(TOTALS)).isEqualTo("10/10");
    }

    @OnMariaDb
    void stopsWhenItsTableIsEmptiedAndContinuesIfAllowed(TestDatabase database) {
        database.execute("CREATE TABLE orders (n INT PRIMARY KEY)");
        grow(5);
        try (DrivenTask driven = new DrivenTask(own(database), log)) {
            driven.catchUp();
            database.execute("TRUNCATE orders");
            grow(2);
            assertThatThrownBy(driven::catchUp).hasMessageContainingAll("Table orders", "lading.allow=lost-records");
        }
        assertThat(database.value(TOTALS)).isEqualTo("0/0");
        run(own(database, "lading.allow=lost-records"), log);
        assertThat(database.value(TOTALS)).isEqualTo("2/2");
    }

    @OnMariaDb
    void checksRecordsAgainIfTheirColumnIsAltered(TestDatabase database) {
        database.execute("CREATE TABLE orders (n DECIMAL(5,1))");
        grow(1);
        append(log, null, "{'n':1.5}");
        try (FaultProxy proxy = new FaultProxy(database)) {
            // The first transaction is the claim's.
            proxy.at(Moment.BEFORE, 2, "START TRANSACTION", () -> database.execute("ALTER TABLE orders MODIFY n INT"));
            assertThatThrownBy(() -> run(own(database, INSERT, "lading.to=" + proxy.reroute(database.url())), log))
                    .hasMessageContaining("offset 1, column \"n\", value \"1.5\"");
        }
        assertThat(database.rows("SELECT n FROM orders")).hasToString("[[0]]");
    }
}
