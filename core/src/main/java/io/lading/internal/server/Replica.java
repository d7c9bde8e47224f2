package io.lading.internal.server;

import io.lading.LadingException;
import io.lading.internal.job.ServerAddress;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Asks a replica how far behind it is. */
public final class Replica implements AutoCloseable {
    private static final int ANSWER_MILLISECONDS = 10_000;
    private static final List<String> TABLE_FILTERS = List.of(
            "Replicate_Do_Table", "Replicate_Ignore_Table", "Replicate_Wild_Do_Table", "Replicate_Wild_Ignore_Table");

    private final ServerAddress target;
    private @Nullable Connection connection;

    public Replica(ServerAddress target) {
        this.target = target;
    }

    /** Why writing should wait for it, or null if it need not. Not knowing is a reason to wait. */
    public @Nullable String reasonToWait(Duration maxLag) {
        String name = "replica " + target.name();
        try {
            long lag = lagSeconds(connect());
            if (lag < 0) {
                return name + " is not replicating.";
            }
            return lag > maxLag.toSeconds() ? name + " is " + lag + " s behind." : null;
        } catch (SQLException | LadingException e) {
            close();
            return name + " cannot be asked for its lag: " + e.getMessage();
        }
    }

    /** Whether it takes or leaves tables by name, and so would miss a work table. False if it cannot be asked. */
    public boolean filtersTables() {
        try (Statement statement = connect().createStatement();
                ResultSet source = statement.executeQuery(statusQuery(statement.getConnection()))) {
            while (source.next()) {
                for (String filter : TABLE_FILTERS) {
                    if (!Objects.toString(source.getString(filter), "").isEmpty()) {
                        return true;
                    }
                }
            }
        } catch (SQLException | LadingException e) {
            // The load pauses for it before its first chunk, and says why.
            close();
        }
        return false;
    }

    private Connection connect() throws SQLException {
        if (connection == null) {
            connection = target.connect(false);
            connection.setNetworkTimeout(Runnable::run, ANSWER_MILLISECONDS);
        }
        return connection;
    }

    private static boolean isMariaDb(Connection connection) throws SQLException {
        return connection.getMetaData().getDatabaseProductVersion().contains("MariaDB");
    }

    private static String statusQuery(Connection connection) throws SQLException {
        return isMariaDb(connection) ? "SHOW ALL REPLICAS STATUS" : "SHOW REPLICA STATUS";
    }

    /** The worst of its sources; negative if it has none, or one is stopped. */
    private static long lagSeconds(Connection connection) throws SQLException {
        boolean mariaDb = isMariaDb(connection);
        try (Statement statement = connection.createStatement();
                ResultSet source = statement.executeQuery(statusQuery(connection))) {
            long worst = -1;
            while (source.next()) {
                long seconds = source.getLong(mariaDb ? "Seconds_Behind_Master" : "Seconds_Behind_Source");
                if (source.wasNull()) {
                    return -1;
                }
                worst = Math.max(worst, seconds);
            }
            return worst;
        }
    }

    @Override
    public void close() {
        try {
            if (connection != null) {
                connection.close();
            }
        } catch (SQLException e) {
            // It is gone either way.
        }
        connection = null;
    }
}
