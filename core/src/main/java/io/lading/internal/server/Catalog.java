package io.lading.internal.server;

import static io.lading.internal.server.Sql.quote;

import io.lading.internal.server.ForeignKey.Action;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads what the server knows of a table. */
public final class Catalog {
    /** The server's own databases have no foreign keys, and opening their tables takes most of a query's time. */
    private static final String NOT_THE_SERVERS =
            " NOT IN ('mysql', 'sys', 'performance_schema', 'information_schema')";

    private final Session session;
    private final Grants grants;
    private final @Nullable String procedure;

    public Catalog(Session session, Grants grants) {
        this(session, grants, null);
    }

    /** Presents a procedure as a table that is never empty, under its {@link Procedure#tableName}. */
    public Catalog(Session session, Grants grants, @Nullable String procedure) {
        this.procedure = procedure;
        this.session = session;
        this.grants = grants;
    }

    private boolean isProcedure(String table) {
        return procedure != null && table.equals(Procedure.tableName(procedure));
    }

    /** If not, a foreign key may refer to a table from one that the account cannot see. */
    public boolean seesEveryTable() {
        return grants.seeEverything();
    }

    public Grants grants() {
        return grants;
    }

    public boolean exists(String table) {
        if (isProcedure(table)) {
            return true;
        }
        try {
            session.rows("SELECT 1 FROM " + quote(table) + " LIMIT 0");
            return true;
        } catch (ServerException e) {
            if (e.code() == ServerException.NO_SUCH_TABLE) {
                return false;
            }
            throw e;
        }
    }

    /** Null if there is no such table. */
    public @Nullable Table read(String name) {
        return exists(name) ? read(name, true) : null;
    }

    /**
     * The same for a load that only adds rows. Finding the foreign keys that point at a table means opening every table
     * of the server, and they matter to such a load only if it could swap the table.
     */
    public @Nullable Table readForAdding(String name) {
        return exists(name) ? read(name, isEmpty(name)) : null;
    }

    private Table read(String name, boolean withChildren) {
        if (procedure != null && isProcedure(name)) {
            return Procedure.read(session, procedure);
        }
        TableDefinition definition = TableDefinition.read(session, name);
        List<ForeignKey> children = withChildren ? children(name) : List.of();
        return new Table(
                name,
                ColumnCatalog.read(session, name),
                indexes(name),
                definition,
                isTransactional(name),
                new Table.ForeignKeys(
                        foreignKeys(isAbout("TABLE", name), Map.of()),
                        children,
                        children.isEmpty()
                                ? Table.Presence.unseen(withChildren && grants.seeEverything())
                                : Table.Presence.YES),
                definition.isView() ? Table.Presence.UNKNOWN : triggers(name));
    }

    public boolean isEmpty(String table) {
        return !isProcedure(table) && !session.exists("SELECT 1 FROM " + quote(table));
    }

    public long countRows(String table) {
        return isProcedure(table) ? 0 : session.number("SELECT COUNT(*) FROM " + quote(table));
    }

    /** The names of the database's tables that start with {@code prefix}. */
    public List<String> tablesStartingWith(String prefix) {
        return session.rows("SHOW TABLES LIKE " + Sql.literal(prefix.replace("_", "\\_") + "%")).stream()
                .map(row -> String.valueOf(row.get(0)))
                .toList();
    }

    private Table.Presence triggers(String table) {
        boolean seen =
                session.exists("SELECT 1 FROM information_schema.TRIGGERS WHERE " + isAbout("EVENT_OBJECT", table));
        // MariaDB lists triggers to whoever may write to the table; MySQL hides them silently.
        String neededToList = session.flavor() == ServerFlavor.MARIADB ? "INSERT" : "TRIGGER";
        return seen
                ? Table.Presence.YES
                : Table.Presence.unseen(grants.onTable(table, neededToList) || grants.onTable(table, "TRIGGER"));
    }

    /** Whether a visible trigger can change a row on its way into the table. */
    public boolean hasTriggerBeforeWrite(String table) {
        return session.exists("SELECT 1 FROM information_schema.TRIGGERS WHERE " + isAbout("EVENT_OBJECT", table)
                + " AND ACTION_TIMING = 'BEFORE' AND EVENT_MANIPULATION <> 'DELETE'");
    }

    private boolean isTransactional(String table) {
        return !session.exists("SELECT 1 FROM information_schema.TABLES JOIN information_schema.ENGINES USING (ENGINE)"
                + " WHERE TRANSACTIONS <> 'YES' AND " + isAbout("TABLE", table));
    }

    public List<Index> indexes(String table) {
        if (isProcedure(table)) {
            return List.of();
        }
        Map<String, Index> byName = new LinkedHashMap<>();
        session.each("SHOW INDEX FROM " + quote(table), part -> {
            String name = part.getString("Key_name");
            String column = part.getString("Column_name");
            String type = part.getString("Index_type");
            Index before = byName.get(name);
            List<String> columns = new ArrayList<>(before == null ? List.of() : before.columns());
            columns.add(column == null || type.equals("FULLTEXT") ? "" : column);
            List<Integer> prefixLengths = new ArrayList<>(before == null ? List.of() : before.prefixLengths());
            prefixLengths.add(part.getInt("Sub_part"));
            boolean exact = column != null && part.getString("Sub_part") == null && type.equals("BTREE");
            byName.put(
                    name,
                    new Index(
                            name,
                            part.getInt("Non_unique") == 0,
                            columns,
                            exact && (before == null || before.exact()),
                            prefixLengths));
        });
        return List.copyOf(byName.values());
    }

    /** The foreign keys that point at a table, as far as the account can see them. */
    public List<ForeignKey> children(String table) {
        String database = Sql.literal(session.facts().database());
        String pointsHere = "TABLE_SCHEMA" + NOT_THE_SERVERS + " AND REFERENCED_TABLE_SCHEMA = " + database
                + " AND REFERENCED_TABLE_NAME = " + Sql.literal(table);
        List<ForeignKey> children = foreignKeys(pointsHere, Map.of());
        if (children.isEmpty()) {
            return children;
        }
        return foreignKeys(pointsHere, actions("UNIQUE_CONSTRAINT_SCHEMA = " + database));
    }

    /** Those of every database, as far as the account can see them. */
    public List<ForeignKey> allForeignKeys() {
        return foreignKeys("TABLE_SCHEMA" + NOT_THE_SERVERS, actions("CONSTRAINT_SCHEMA" + NOT_THE_SERVERS));
    }

    private Map<List<@Nullable String>, Actions> actions(String condition) {
        Map<List<@Nullable String>, Actions> actions = new HashMap<>();
        for (List<@Nullable String> row : session.rows("SELECT CONSTRAINT_SCHEMA, TABLE_NAME, CONSTRAINT_NAME,"
                + " DELETE_RULE, UPDATE_RULE"
                + " FROM information_schema.REFERENTIAL_CONSTRAINTS WHERE " + condition)) {
            actions.put(row.subList(0, 3), new Actions(Action.parse(row.get(3)), Action.parse(row.get(4))));
        }
        return actions;
    }

    private record Actions(Action onDelete, Action onUpdate) {
        static final Actions HIDDEN = new Actions(Action.UNKNOWN, Action.UNKNOWN);
    }

    private List<ForeignKey> foreignKeys(String condition, Map<List<@Nullable String>, Actions> actions) {
        Map<List<@Nullable String>, List<List<@Nullable String>>> partsByKey = new LinkedHashMap<>();
        for (List<@Nullable String> part : session.rows("SELECT TABLE_SCHEMA, TABLE_NAME, CONSTRAINT_NAME, COLUMN_NAME,"
                + " REFERENCED_COLUMN_NAME, REFERENCED_TABLE_SCHEMA, REFERENCED_TABLE_NAME"
                + " FROM information_schema.KEY_COLUMN_USAGE WHERE REFERENCED_TABLE_NAME IS NOT NULL AND "
                + condition + " ORDER BY ORDINAL_POSITION")) {
            partsByKey
                    .computeIfAbsent(part.subList(0, 3), key -> new ArrayList<>())
                    .add(part);
        }
        List<ForeignKey> keys = new ArrayList<>();
        partsByKey.forEach((key, parts) -> keys.add(new ForeignKey(
                qualified(key),
                parts.stream().map(part -> String.valueOf(part.get(3))).toList(),
                qualified(parts.get(0).subList(5, 7)),
                parts.stream().map(part -> String.valueOf(part.get(4))).toList(),
                actions.getOrDefault(key, Actions.HIDDEN).onDelete(),
                actions.getOrDefault(key, Actions.HIDDEN).onUpdate())));
        return keys;
    }

    private static String qualified(List<? extends @Nullable String> databaseAndTable) {
        return quote(String.valueOf(databaseAndTable.get(0))) + "." + quote(String.valueOf(databaseAndTable.get(1)));
    }

    /** The condition that a row of the catalogue, whose columns start with {@code prefix}, is about the table. */
    private String isAbout(String prefix, String table) {
        return prefix + "_SCHEMA = " + Sql.literal(session.facts().database()) + " AND " + prefix
                + (prefix.equals("TABLE") ? "_NAME = " : "_TABLE = ") + Sql.literal(table);
    }
}
