package io.lading.endtoend.faults;

import io.lading.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;

/** Another client of the server, with a transaction open. */
final class Other implements AutoCloseable {
    private final Connection connection;

    Other(TestDatabase database, String... statements) {
        connection = database.connect();
        execute("START TRANSACTION");
        execute(statements);
    }

    void execute(String... statements) {
        try (Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
