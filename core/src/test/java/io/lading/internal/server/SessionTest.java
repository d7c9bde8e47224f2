package io.lading.internal.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.lading.testkit.OnBothServers;
import io.lading.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

class SessionTest {
    /** Rows may be huge. Here the last gets its lock only if the first was handed over without waiting for it. */
    @OnBothServers
    void aResultIsNotReadAhead(TestDatabase database) throws SQLException {
        database.execute("CREATE TABLE t (id INT PRIMARY KEY)", "INSERT INTO t VALUES (1), (2), (3)");
        List<Integer> locked = new ArrayList<>();
        try (Connection other = database.connect();
                Statement holder = other.createStatement();
                Session session = Session.on(database.connect(), BorrowedConnectionTest.POOL)) {
            holder.execute("DO GET_LOCK(DATABASE(), 0)");

            session.each("SELECT IF(id = 3, GET_LOCK(DATABASE(), 20), 0), REPEAT('x', 100000) FROM t", row -> {
                locked.add(row.getInt(1));
                holder.execute("DO RELEASE_LOCK(DATABASE())");
            });
        }

        assertThat(locked).containsExactly(0, 0, 1);
    }
}
