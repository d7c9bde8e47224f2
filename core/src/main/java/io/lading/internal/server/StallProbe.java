package io.lading.internal.server;

import io.lading.LadingException;
import io.lading.internal.job.ServerAddress;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/**
 * Asks on another connection what became of a statement that is overdue. No time limit could do that, since an index
 * build may keep the server silent for hours.
 *
 * @param node the server that the statement was sent to, as {@link ServerFacts#NODE} names it
 */
record StallProbe(ServerAddress target, String node, long connectionId, boolean multiPrimary) {
    /** What a probe found. */
    enum Finding {
        /** The server is at work on the statement, or nothing says otherwise. */
        RUNNING,
        /** The server is not at work on it, so the statement or its answer was lost on the way. */
        LOST,
        /** The server gives no answer, or waits for the network itself. That may pass. */
        SILENT
    }

    private static final int ANSWER_MILLISECONDS = 15_000;
    private static final int MIN_IDLE_SECONDS = 2;
    private static final int COMPARED_CHARACTERS = 24;
    private static final List<String> NETWORK_STATES =
            List.of("Writing to net", "Sending to client", "Reading from net", "Receiving from client");

    /** @param sql the statements that await their answers */
    Finding probe(List<String> sql) {
        try (Connection connection = target.connectSpare();
                Statement statement = connection.createStatement()) {
            if (!target.isPooled()) {
                connection.setNetworkTimeout(Runnable::run, ANSWER_MILLISECONDS);
                // A proxy that sends reads to replicas sends a transaction to the primary.
                statement.execute("START TRANSACTION");
            }
            try (ResultSet server = statement.executeQuery("SELECT " + ServerFacts.NODE + ", @@read_only LIMIT 1")) {
                server.next();
                if (!node.equals(server.getString(1))) {
                    boolean failedOver = !multiPrimary && !target.isPooled() && !server.getBoolean(2);
                    return failedOver ? Finding.LOST : Finding.RUNNING;
                }
            }
            return findInProcessList(statement, sql);
        } catch (SQLException | LadingException e) {
            Throwable cause = e instanceof LadingException ? e.getCause() : e;
            // An error number shows that the server did answer, as when it has no connection to spare.
            boolean isSilent =
                    !target.isPooled() && cause instanceof SQLException failure && failure.getErrorCode() <= 0;
            return isSilent ? Finding.SILENT : Finding.RUNNING;
        }
    }

    private Finding findInProcessList(Statement statement, List<String> sql) throws SQLException {
        Finding own = Finding.LOST;
        boolean runsElsewhere = false;
        try (ResultSet thread = statement.executeQuery("SELECT ID, COMMAND, TIME, STATE, LEFT(INFO, "
                + COMPARED_CHARACTERS + ") FROM information_schema.PROCESSLIST WHERE ID = " + connectionId
                + " OR (INFO IS NOT NULL AND ID <> CONNECTION_ID()) LIMIT 100000")) {
            while (thread.next()) {
                String running = thread.getString(5);
                if (thread.getLong(1) != connectionId) {
                    // A proxy that shares its connections may have sent the statement on another.
                    runsElsewhere |= sql.stream().anyMatch(sent -> sent.startsWith(running));
                } else if (NETWORK_STATES.contains(String.valueOf(thread.getString(4)))) {
                    own = Finding.SILENT;
                } else if (!"Sleep".equals(thread.getString(2)) || thread.getLong(3) < MIN_IDLE_SECONDS) {
                    own = Finding.RUNNING;
                }
            }
        }
        return runsElsewhere ? Finding.RUNNING : own;
    }
}
