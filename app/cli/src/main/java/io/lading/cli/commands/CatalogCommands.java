package io.lading.cli.commands;

import io.lading.JobReport;
import io.lading.JobStatus;
import io.lading.Option;
import io.lading.RefusedException;
import io.lading.TableDescription;
import io.lading.cli.arguments.Command;
import io.lading.cli.arguments.CommandOption;
import io.lading.cli.output.CommandEnvironment;
import io.lading.cli.output.RowPrinter;
import io.lading.cli.server.TargetServer;
import io.lading.support.JsonObject;
import io.lading.support.TableNames;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** {@code tables} and {@code describe}. */
public final class CatalogCommands {
    private static final List<String> TABLE_FIELDS = List.of("name", "kind", "engine", "estimated_rows");
    private static final List<String> COLUMN_FIELDS =
            List.of("name", "type", "nullable", "default", "collation", "extra");

    private final CommandEnvironment env;
    private final TargetServer server;

    public CatalogCommands(CommandEnvironment env, TargetServer server) {
        this.env = env;
        this.server = server;
    }

    public JobStatus tables() {
        List<List<@Nullable Object>> tables = server.lading().tables().stream()
                .map(table ->
                        row(table.name(), table.isView() ? "view" : "table", table.engine(), table.estimatedRows()))
                .toList();
        if (server.arguments().has(CommandOption.JSON)) {
            env.printJson(report().with("tables", objects(TABLE_FIELDS, tables)));
        } else {
            print(TABLE_FIELDS, tables);
        }
        return JobStatus.DONE;
    }

    public JobStatus describe() {
        String given = server.arguments().value(Option.TABLE).orElseThrow();
        String name = TableNames.unquote(given);
        TableDescription table = server.lading()
                .describe(given)
                .orElseThrow(() -> new RefusedException("There is no table \"" + name
                        + "\" that this account can see in "
                        + server.name() + ". To list them: " + server.command(Command.TABLES)));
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
        if (server.arguments().has(CommandOption.JSON)) {
            env.printJson(report().with("table", name)
                    .with("columns", objects(COLUMN_FIELDS, columns))
                    .with("indexes", objects(List.of("name", "unique", "columns"), indexes)));
            return JobStatus.DONE;
        }
        print(COLUMN_FIELDS, columns);
        if (!indexes.isEmpty()) {
            env.print("");
            print(List.of("index", "unique", "columns"), indexes);
        }
        return JobStatus.DONE;
    }

    private JobReport report() {
        return JobReport.done().with("server", server.name());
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
        RowPrinter printer = new RowPrinter(env, env.outIsTerminal(), headings);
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
