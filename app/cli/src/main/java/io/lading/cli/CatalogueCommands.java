package io.lading.cli;

import io.lading.JobReport;
import io.lading.Option;
import io.lading.RefusedException;
import io.lading.TableDescription;
import io.lading.internal.server.CatalogReport;
import io.lading.internal.server.ServerException;
import io.lading.internal.server.Session;
import io.lading.spi.JsonObject;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** {@code tables} and {@code describe}. */
final class CatalogueCommands {
    private static final List<String> TABLE_FIELDS = List.of("name", "kind", "engine", "estimated_rows");
    private static final List<String> COLUMN_FIELDS =
            List.of("name", "type", "nullable", "default", "collation", "extra");

    private final Shell shell;
    private final Destination destination;

    CatalogueCommands(Shell shell, Destination destination) {
        this.shell = shell;
        this.destination = destination;
    }

    Outcome tables() {
        List<List<@Nullable Object>> tables = read(CatalogReport::tables).stream()
                .map(table ->
                        row(table.name(), table.isView() ? "view" : "table", table.engine(), table.estimatedRows()))
                .toList();
        if (destination.arguments().has(Option.JSON)) {
            shell.out()
                    .print(report().with("tables", objects(TABLE_FIELDS, tables))
                                    .toJson() + "\n");
        } else {
            print(TABLE_FIELDS, tables);
        }
        return Outcome.DONE;
    }

    Outcome describe() {
        String name = destination.arguments().operands().get(0);
        TableDescription table = read(session -> CatalogReport.describe(session, name))
                .orElseThrow(() -> new RefusedException("There is no table \"" + name
                        + "\" that this account can see in "
                        + destination.target().name() + ". To list them: " + destination.command(Command.TABLES)));
        List<List<@Nullable Object>> columns = table.columns().stream()
                .map(column -> row(
                        column.name(),
                        column.type(),
                        column.isNullable(),
                        column.defaultValue(),
                        column.collation(),
                        column.extra()))
                .toList();
        List<List<@Nullable Object>> indexes = table.indexes().stream()
                .map(index -> row(index.name(), index.isUnique(), index.columns()))
                .toList();
        if (destination.arguments().has(Option.JSON)) {
            shell.out()
                    .print(report().with("table", name)
                                    .with("columns", objects(COLUMN_FIELDS, columns))
                                    .with("indexes", objects(List.of("name", "unique", "columns"), indexes))
                                    .toJson()
                            + "\n");
            return Outcome.DONE;
        }
        print(COLUMN_FIELDS, columns);
        if (!indexes.isEmpty()) {
            shell.print("");
            print(List.of("index", "unique", "columns"), indexes);
        }
        return Outcome.DONE;
    }

    private <T> T read(Function<Session, T> reading) {
        try (Session session = Session.open(destination.target())) {
            return reading.apply(session);
        } catch (ServerException e) {
            throw e.explained();
        }
    }

    private JobReport report() {
        return JobReport.done().with("server", destination.target().name());
    }

    private static List<@Nullable Object> row(@Nullable Object... values) {
        return Arrays.asList(values);
    }

    private static List<JsonObject> objects(List<String> fields, List<List<@Nullable Object>> rows) {
        List<JsonObject> objects = new ArrayList<>();
        for (List<@Nullable Object> row : rows) {
            JsonObject object = new JsonObject();
            for (int i = 0; i < fields.size(); i++) {
                object.put(fields.get(i), row.get(i));
            }
            objects.add(object);
        }
        return objects;
    }

    private void print(List<String> headings, List<List<@Nullable Object>> rows) {
        RowPrinter printer = new RowPrinter(shell, shell.outIsTerminal(), headings);
        for (List<@Nullable Object> row : rows) {
            List<@Nullable String> cells = new ArrayList<>();
            for (Object value : row) {
                cells.add(value instanceof Boolean yes ? (yes ? "yes" : "no") : Objects.toString(value, null));
            }
            printer.print(cells);
        }
        printer.finish();
    }
}
