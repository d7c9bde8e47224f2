package io.lading.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lading.testkit.FaultProxy.Moment;
import java.io.ByteArrayInputStream;
import java.net.SocketTimeoutException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

class FaultProxyTest {
    private static final String COUNT = "SELECT COUNT(*) FROM t";

    @OnMariaDb
    void actsAroundBulkExecutionsAndAfterTheWholeOfALoadData(TestDatabase database) throws SQLException {
        database.execute("CREATE TABLE t (id INT)");
        List<String> counts = new CopyOnWriteArrayList<>();
        try (FaultProxy proxy = new FaultProxy(database);
                Connection connection = connect(proxy, database);
                PreparedStatement insert = connection.prepareStatement("INSERT INTO t VALUES (?)");
                Statement load = connection.createStatement()) {
            for (Moment moment : Moment.values()) {
                proxy.at(moment, 1, FaultProxy.BULK, () -> counts.add(database.value(COUNT)));
                proxy.at(moment, 1, "LOAD DATA", () -> counts.add(database.value(COUNT)));
            }
            // The first use prepares it, so that the batch is one command.
            insert.setInt(1, 0);
            insert.execute();
            insert.addBatch();
            insert.addBatch();
            insert.executeBatch();
            load.unwrap(org.mariadb.jdbc.Statement.class)
                    .setLocalInfileInputStream(new ByteArrayInputStream(new byte[] {'1', '\n'}));
            load.execute("LOAD DATA LOCAL INFILE 'rows' INTO TABLE t");

            assertThat(counts).containsExactly("1", "3", "3", "4");
            assertThat(proxy.rowsSent()).isOne();
        }
    }

    @OnMariaDb
    void aStallSwallowsTheStatementOrOnlyItsAnswer(TestDatabase database) throws SQLException {
        database.execute("CREATE TABLE t (id INT)");
        for (Moment moment : Moment.values()) {
            try (FaultProxy proxy = new FaultProxy(database);
                    Connection connection = connect(proxy, database);
                    Statement statement = connection.createStatement()) {
                proxy.stallAt(moment, 1, "INSERT");
                connection.setNetworkTimeout(Runnable::run, 200);

                assertThatThrownBy(() -> statement.execute("INSERT INTO t VALUES (1)"))
                        .hasRootCauseInstanceOf(SocketTimeoutException.class);
                Polling.until("the stall has begun", () -> proxy.fired() == 1);
                assertThat(database.value(COUNT)).isEqualTo(moment == Moment.BEFORE ? "0" : "1");
            }
        }
    }

    private static Connection connect(FaultProxy proxy, TestDatabase database) throws SQLException {
        return DriverManager.getConnection("jdbc:mariadb://127.0.0.1:" + proxy.port() + "/" + database.name()
                + "?user=root&useServerPrepStmts=true&useBulkStmts=true");
    }
}
