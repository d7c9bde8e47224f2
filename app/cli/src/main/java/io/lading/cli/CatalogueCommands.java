package io.lading.cli;

import com.fasterxml.jackson.core.JsonGenerator;
import io.lading.Option;
import io.lading.RefusedException;
import io.lading.internal.server.CatalogReport;
import io.lading.internal.server.ServerException;
import io.lading.internal.server.Session;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** {@code tables} and {@code describe}. */
final class CatalogueCommands {
    private final Shell shell;
    private final Destination destination;

    CatalogueCommands(Shell shell, Destination destination) {
        this.shell = shell;
        this.destination = destination;
    }

    Outcome tables() {
        return print(null, read(session -> List.of(CatalogReport.tables(session))));
    }

    Outcome describe() {
        String table = destination.arguments().operands().get(0);
        List<CatalogReport> listings =
                read(session -> List.of(CatalogReport.columns(session, table), CatalogReport.indexes(session, table)));
        if (listings.get(0).rows().isEmpty()) {
            throw new RefusedException("There is no table \"" + table + "\" that this account can see in "
                    + destination.target().name() + ". To list them: " + destination.command(Command.TABLES));
        }
        return print(table, listings);
    }

    private List<CatalogReport> read(Function<Session, List<CatalogReport>> reading) {
        try (Session session = Session.open(destination.target())) {
            return reading.apply(session);
        } catch (ServerException e) {
            throw e.explained();
        }
    }

    private static boolean isYesOrNo(String name) {
        return name.equals("nullable") || name.equals("unique");
    }

    private Outcome print(@Nullable String table, List<CatalogReport> listings) {
        if (destination.arguments().has(Option.JSON)) {
            Json.print(shell.out(), json -> {
                Json.status(json, Outcome.DONE, null);
                json.writeStringField("server", destination.target().name());
                if (table != null) {
                    json.writeStringField("table", table);
                }
                for (CatalogReport listing : listings) {
                    write(json, listing);
                }
            });
            return Outcome.DONE;
        }
        printRows(listings.get(0).names(), listings.get(0));
        for (CatalogReport listing : listings.subList(1, listings.size())) {
            if (!listing.rows().isEmpty()) {
                shell.print("");
                printRows(List.of("index", "unique", "columns"), listing);
            }
        }
        return Outcome.DONE;
    }

    private void printRows(List<String> headings, CatalogReport listing) {
        RowPrinter printer = new RowPrinter(shell, shell.outIsTerminal(), headings);
        listing.rows().forEach(printer::print);
        printer.finish();
    }

    private static void write(JsonGenerator json, CatalogReport listing) throws IOException {
        json.writeArrayFieldStart(listing.title());
        for (List<@Nullable String> row : listing.rows()) {
            json.writeStartObject();
            for (int i = 0; i < row.size(); i++) {
                String name = listing.names().get(i);
                String value = row.get(i);
                if (isYesOrNo(name)) {
                    json.writeBooleanField(name, "yes".equals(value));
                } else if (name.equals("estimated_rows") && value != null) {
                    json.writeNumberField(name, Long.parseLong(value));
                } else {
                    json.writeStringField(name, value);
                }
            }
            json.writeEndObject();
        }
        json.writeEndArray();
    }
}
