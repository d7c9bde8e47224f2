package io.lading.internal.load.context;

import io.lading.internal.ledger.Ledger;
import io.lading.internal.server.ServerException;
import io.lading.internal.server.Session;
import io.lading.internal.server.Sessions;
import io.lading.internal.server.catalog.Catalog;
import io.lading.internal.server.catalog.Grants;
import io.lading.internal.write.table.DestinationTable;
import io.lading.internal.write.table.TableSwap;
import io.lading.internal.write.table.WorkTable;
import java.util.List;
import java.util.function.Function;

/**
 * One table's side of a {@link GroupConnection}.
 *
 * @param sessions all of the attempt's sessions
 * @param session the first of them, which runs the queries and the DDL
 */
public record TargetConnection(
        Sessions sessions,
        Session session,
        Catalog catalog,
        Ledger ledger,
        TableLock lock,
        FinalTransaction transaction,
        String table,
        DestinationTable destination) {

    /** Runs work that is not retried on a connection of its own, and words a server's error for the user. */
    public static <T> T using(LoadContext context, Function<TargetConnection, T> work) {
        try (GroupConnection connection = GroupConnection.open(List.of(context))) {
            return work.apply(connection.targets().get(0));
        } catch (ServerException e) {
            throw e.explained();
        }
    }

    public Grants grants() {
        return catalog.grants();
    }

    public WorkTable workTable() {
        return destination.workTable(session, catalog, table);
    }

    public TableSwap swap() {
        return new TableSwap(session, catalog, ledger, table);
    }
}
