package io.lading.internal.ddl;

import static io.lading.internal.server.Sql.quote;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.lading.internal.schema.Names;
import io.lading.internal.server.ColumnType;
import io.lading.internal.server.Index;
import io.lading.internal.server.Session;
import io.lading.internal.server.Sql;
import io.lading.internal.server.Table;
import java.util.List;
import java.util.function.UnaryOperator;

/** An index on the key that is there only while a load runs, so that matching never reads the whole table. */
public final class HelperIndex {
    public static final String NAME = Names.OWN_PREFIX + "_key";

    /** What fits MyISAM's keys, the shortest, at four bytes a character. */
    private static final int MOST_CHARACTERS = 240;

    private static final int MOST_COLUMNS = 16;

    private HelperIndex() {}

    public static void add(Session session, String name, Table table, List<String> key) {
        Ddl.patiently(session, statement(name, table, key));
    }

    public static String statement(String name, Table table, List<String> key) {
        return "CREATE INDEX " + NAME + " ON " + quote(name) + " (" + parts(table, key, Sql::quote) + ")";
    }

    public static boolean isAmong(List<Index> indexes) {
        return indexes.stream().anyMatch(index -> index.name().equals(NAME));
    }

    public static void drop(Session session, String name) {
        Ddl.patiently(session, "DROP INDEX " + NAME + " ON " + quote(name));
    }

    /** The parts of an index on these columns, with a prefix of each that is too long. */
    public static String parts(Table table, List<String> key, UnaryOperator<String> spelling) {
        int share = MOST_CHARACTERS / Math.min(key.size(), MOST_COLUMNS);
        return key.stream()
                .limit(MOST_COLUMNS)
                .map(name -> {
                    ColumnType type = requireNonNull(table.column(name)).type();
                    boolean cut = type.isLarge() || ((type.isText() || type.isBinary()) && type.size() > share);
                    long length = type.isLarge() ? Math.min(share, type.largeBytes() / 4) : share;
                    return spelling.apply(name) + (cut ? "(" + length + ")" : "");
                })
                .collect(joining(", "));
    }
}
