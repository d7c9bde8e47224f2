package io.lading.harness;

import io.lading.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;

/** Another client of the server, with a transaction open. */
public final class OpenTransaction implements AutoCloseable {
    private final Connection connection;

    public OpenTransaction(TestDatabase database, String... statements) {
        connection = database.connect();
        execute("START TRANSACTION");
        execute(statements);
    }

    public void execute(String... statements) {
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
