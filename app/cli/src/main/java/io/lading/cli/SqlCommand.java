package io.lading.cli;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonStreamContext;
import io.lading.LadingException;
import io.lading.Option;
import java.io.IOException;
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
final class SqlCommand {
    private static final int FETCH_ROWS = 256;

    private final Shell shell;
    private final Destination destination;
    private final List<String> warnings = new ArrayList<>();
    private volatile @Nullable Statement running;
    private Outcome outcome = Outcome.DONE;

    SqlCommand(Shell shell, Destination destination) {
        this.shell = shell;
        this.destination = destination;
    }

    Outcome run() throws SQLException, IOException {
        try (Connection connection = destination.target().connect(false)) {
            try (Statement setUp = connection.createStatement()) {
                // A driver may have set the zone of this JVM.
                setUp.execute("SET time_zone = @@GLOBAL.time_zone");
            }
            if (destination.arguments().has(Option.JSON)) {
                Json.print(shell.out(), json -> executeAsJson(connection, json));
            } else {
                execute(connection, null);
            }
        }
        warnings.forEach(warning -> shell.tell("Warning: " + warning));
        return outcome;
    }

    /** Asks the server to give up the statement; a thread that waits on a socket cannot be interrupted. */
    void cancel() {
        Statement statement = running;
        try {
            if (statement != null) {
                statement.cancel();
            }
        } catch (SQLException e) {
            shell.tell(
                    "The statement may still be running: " + Failures.explain(e).getMessage());
        }
    }

    /** The status comes last, since a statement can fail after its first rows. */
    private void executeAsJson(Connection connection, JsonGenerator json) throws IOException {
        JsonStreamContext top = json.getOutputContext();
        json.writeStringField("server", destination.target().name());
        json.writeArrayFieldStart("results");
        String error = null;
        try {
            execute(connection, json);
        } catch (SQLException | RuntimeException | OutOfMemoryError e) {
            LadingException failure = Failures.explain(e);
            Failures.tell(shell, failure);
            outcome = Outcome.of(failure);
            error = failure.getMessage();
        }
        while (!json.getOutputContext().equals(top)) {
            if (json.getOutputContext().inArray()) {
                json.writeEndArray();
            } else {
                json.writeEndObject();
            }
        }
        Json.texts(json, "warnings", warnings);
        Json.status(json, outcome, error);
    }

    private void execute(Connection connection, @Nullable JsonGenerator json) throws SQLException, IOException {
        String sql = destination.arguments().operands().get(0);
        PreparedStatement prepared = prepareIfFloats(connection, sql);
        try (Statement statement = prepared == null ? connection.createStatement() : prepared) {
            running = statement;
            statement.setEscapeProcessing(false);
            statement.setFetchSize(FETCH_ROWS);
            boolean hasRows = prepared == null ? statement.execute(sql) : prepared.execute();
            while (hasRows || statement.getLargeUpdateCount() >= 0) {
                if (!hasRows) {
                    printCount(statement.getLargeUpdateCount(), json);
                } else if (json == null) {
                    printRows(statement.getResultSet());
                } else {
                    writeRows(statement.getResultSet(), json);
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

    private void printCount(long rows, @Nullable JsonGenerator json) throws IOException {
        if (json != null) {
            json.writeStartObject();
            json.writeNumberField("affected", rows);
            json.writeEndObject();
        } else if (!destination.arguments().has(Option.QUIET)) {
            shell.print(Text.rows(rows) + " affected");
        }
    }

    private void printRows(ResultSet result) throws SQLException {
        Cells cells = new Cells(result);
        RowPrinter printer = new RowPrinter(shell, shell.outIsTerminal(), cells.names());
        for (long row = 1; result.next(); row++) {
            printer.print(cells.row());
            stopIfNobodyReads(row);
        }
        printer.finish();
    }

    private void writeRows(ResultSet result, JsonGenerator json) throws SQLException, IOException {
        Cells cells = new Cells(result);
        json.writeStartObject();
        Json.texts(json, "columns", cells.names());
        json.writeArrayFieldStart("rows");
        for (long row = 1; result.next(); row++) {
            List<@Nullable String> values = cells.row();
            json.writeStartArray();
            for (String value : values) {
                json.writeString(value);
            }
            json.writeEndArray();
            stopIfNobodyReads(row);
        }
        json.writeEndArray();
        json.writeEndObject();
    }

    private void stopIfNobodyReads(long row) {
        if (row % FETCH_ROWS == 0 && shell.out().checkError()) {
            cancel();
            throw Failures.outputLost();
        }
    }
}
