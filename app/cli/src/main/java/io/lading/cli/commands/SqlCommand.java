package io.lading.cli.commands;

import io.lading.JobStatus;
import io.lading.LadingException;
import io.lading.cli.arguments.CommandOption;
import io.lading.cli.output.CommandEnvironment;
import io.lading.cli.output.ErrorMessages;
import io.lading.cli.output.QuantityFormat;
import io.lading.cli.output.RowPrinter;
import io.lading.cli.server.TargetServer;
import io.lading.support.JsonObject;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code sql}: runs one statement and streams what it returns. */
public final class SqlCommand {
    private static final int FETCH_ROWS = 256;

    private final CommandEnvironment env;
    private final TargetServer server;
    private final List<String> warnings = new ArrayList<>();
    private volatile @Nullable Statement running;
    private final boolean asJson;
    private JobStatus status = JobStatus.DONE;
    private String resultSeparator = "";

    public SqlCommand(CommandEnvironment env, TargetServer server) {
        this.env = env;
        this.server = server;
        asJson = server.arguments().has(CommandOption.JSON);
    }

    public JobStatus run() throws SQLException {
        try (Connection connection = server.lading().connect()) {
            try (Statement setUp = connection.createStatement()) {
                // A driver may have set the zone of this JVM.
                setUp.execute("SET time_zone = @@GLOBAL.time_zone");
            }
            if (asJson) {
                executeAsJson(connection);
            } else {
                execute(connection);
            }
        }
        warnings.forEach(warning -> env.printErr("Warning: " + warning));
        return status;
    }

    /** Asks the server to give up the statement; a thread that waits on a socket cannot be interrupted. */
    public void cancel() {
        Statement statement = running;
        try {
            if (statement != null) {
                statement.cancel();
            }
        } catch (SQLException e) {
            env.printErr("The statement may still be running: "
                    + ErrorMessages.explain(e).getMessage());
        }
    }

    /** The status comes last, since a statement can fail after its first rows. */
    private void executeAsJson(Connection connection) {
        env.out().print("{\"server\":" + JsonObject.text(server.name()) + ",\"results\":[");
        String error = null;
        try {
            execute(connection);
        } catch (SQLException | RuntimeException | OutOfMemoryError e) {
            LadingException failure = ErrorMessages.explain(e);
            ErrorMessages.print(env, failure);
            status = JobStatus.of(failure);
            error = failure.getMessage();
        }
        env.out()
                .print("],\"warnings\":" + JsonObject.text(warnings) + ",\"status\":" + JsonObject.text(status.word())
                        + ",\"error\":" + JsonObject.text(error) + "}\n");
    }

    private void execute(Connection connection) throws SQLException {
        String sql = server.arguments().operands().get(0);
        PreparedStatement prepared = prepareIfFloats(connection, sql);
        try (Statement statement = prepared == null ? connection.createStatement() : prepared) {
            running = statement;
            statement.setEscapeProcessing(false);
            statement.setFetchSize(FETCH_ROWS);
            boolean hasRows = prepared == null ? statement.execute(sql) : prepared.execute();
            while (hasRows || statement.getLargeUpdateCount() >= 0) {
                if (!hasRows) {
                    printCount(statement.getLargeUpdateCount());
                } else if (!asJson) {
                    printRows(statement.getResultSet());
                } else {
                    printRowsAsJson(statement.getResultSet());
                }
                hasRows = statement.getMoreResults();
            }
            for (SQLWarning warning = statement.getWarnings(); warning != null; warning = warning.getNextWarning()) {
                warnings.add(warning.getMessage() + " (" + warning.getErrorCode() + ")");
            }
        } finally {
            running = null;
        }
    }

    /** As text the servers send six digits of a FLOAT; the result of a prepared statement has them all. */
    private static @Nullable PreparedStatement prepareIfFloats(Connection connection, String sql) throws SQLException {
        PreparedStatement prepared = connection
                .unwrap(org.mariadb.jdbc.Connection.class)
                .prepareInternal(
                        sql,
                        Statement.NO_GENERATED_KEYS,
                        ResultSet.TYPE_FORWARD_ONLY,
                        ResultSet.CONCUR_READ_ONLY,
                        true);
        if (returnsFloats(prepared)) {
            return prepared;
        }
        prepared.close();
        return null;
    }

    private static boolean returnsFloats(PreparedStatement prepared) {
        try {
            ResultSetMetaData columns = prepared.getMetaData();
            for (int column = 1; column <= columns.getColumnCount(); column++) {
                if (columns.getColumnType(column) == Types.REAL) {
                    return true;
                }
            }
            return false;
        } catch (SQLException cannotBePrepared) {
            return false;
        }
    }

    private void printCount(long rows) {
        if (asJson) {
            startResult("{\"affected\":" + rows + "}");
        } else if (!server.arguments().has(CommandOption.QUIET)) {
            env.print(QuantityFormat.rows(rows) + " affected");
        }
    }

    private void printRows(ResultSet result) throws SQLException {
        ResultSetText cells = new ResultSetText(result);
        RowPrinter printer = new RowPrinter(env, env.outIsTerminal(), cells.names());
        for (long row = 1; result.next(); row++) {
            printer.print(cells.row());
            stopIfNobodyReads(row);
        }
        printer.finish();
    }

    private void printRowsAsJson(ResultSet result) throws SQLException {
        ResultSetText cells = new ResultSetText(result);
        startResult("{\"columns\":" + JsonObject.text(cells.names()) + ",\"rows\":[");
        try {
            for (long row = 1; result.next(); row++) {
                env.out().print((row == 1 ? "" : ",") + JsonObject.text(cells.row()));
                stopIfNobodyReads(row);
            }
        } finally {
            env.out().print("]}");
        }
    }

    private void startResult(String json) {
        env.out().print(resultSeparator + json);
        resultSeparator = ",";
    }

    private void stopIfNobodyReads(long row) {
        if (row % FETCH_ROWS == 0 && env.out().checkError()) {
            cancel();
            throw ErrorMessages.outputLost();
        }
    }
}
