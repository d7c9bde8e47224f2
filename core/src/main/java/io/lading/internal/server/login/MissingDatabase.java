package io.lading.internal.server.login;

import io.lading.Message;
import io.lading.internal.server.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;

/** Creates a database, but only once it is seen to be missing: an account may be allowed to use one and no more. */
final class MissingDatabase {

    private MissingDatabase() {}

    static void create(Connector server, String name) {
        try (Connection connection = server.connect(false);
                Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            try {
                statement.execute("USE " + Sql.quote(name));
            } catch (SQLException e) {
                if (e.getErrorCode() != ConnectFailure.UNKNOWN_DATABASE) {
                    throw e;
                }
                statement.execute("CREATE DATABASE IF NOT EXISTS " + Sql.quote(name) + " CHARACTER SET utf8mb4");
            }
        } catch (SQLException e) {
            throw new ConnectFailure(e).during(Message.of("Cannot use or create the database ", name));
        }
    }
}
