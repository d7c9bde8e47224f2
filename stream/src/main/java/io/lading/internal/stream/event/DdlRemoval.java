package io.lading.internal.stream.event;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A source's DDL that takes rows out of its tables. It is read from the SQL, since a message names only one table of a
 * statement, and for a rename often only the new name.
 *
 * @param sources the tables; for a database, one source that names no table
 * @param newNames for a rename, what each of them becomes
 */
record DdlRemoval(Kind kind, List<SourceTable> sources, List<SourceTable> newNames) {
    private static final String PART = "(?:`(?:[^`]|``)++`|\"[^\"]++\"|[\\w$\\P{ASCII}]++)";
    private static final String NAME = PART + "(?:\\s*+\\.\\s*+" + PART + ")?+";
    private static final String IF_EXISTS = "(?:IF\\s+EXISTS\\s*)?+";

    private static final Pattern VERSIONED_COMMENT = Pattern.compile("/\\*M?!\\d*+(.*?)\\*/", Pattern.DOTALL);
    private static final Pattern COMMENT_OR_STRING =
            Pattern.compile("(`[^`]*+`)|/\\*.*?\\*/|(?:--\\s|#)[^\\n]*+|'(?:[^'\\\\]++|\\\\.)*+'", Pattern.DOTALL);
    private static final Pattern NAME_PARTS = Pattern.compile("(?:(" + PART + ")\\s*+\\.\\s*+)?(" + PART + ")");
    private static final Pattern DROP_TABLES =
            statement("DROP\\s+TABLES?\\b\\s*" + IF_EXISTS + "(" + NAME + "(?:\\s*+,\\s*+" + NAME + ")*+)");
    private static final Pattern REPLACE_TABLE = statement("CREATE\\s+OR\\s+REPLACE\\s+TABLE\\b\\s*(" + NAME + ")");
    private static final Pattern CREATE_TABLE = statement("CREATE\\s+TABLE\\b\\s*+(?!IF\\s+NOT\\b)(" + NAME + ")");
    private static final Pattern DROP_DATABASE =
            statement("(?:DROP|CREATE\\s+OR\\s+REPLACE)\\s+(?:DATABASE|SCHEMA)\\b\\s*" + IF_EXISTS + "(" + PART + ")");
    private static final Pattern RENAME_TABLES = statement("RENAME\\s+TABLES?\\b\\s*" + IF_EXISTS + "(.*)");
    private static final Pattern RENAME_PAIR = Pattern.compile(
            "(" + NAME + ")\\s*+(?:NOWAIT\\s+|WAIT\\s+\\d+\\s+)?TO\\b\\s*+(" + NAME + ")", Pattern.CASE_INSENSITIVE);
    private static final Pattern ALTER_TABLE =
            statement("ALTER\\s+(?:ONLINE\\s+|IGNORE\\s+)*TABLE\\b\\s*" + IF_EXISTS + "(" + NAME + ")(.*)");
    private static final Pattern RENAME_CLAUSE = Pattern.compile(
            "(?:^|,)\\s*+RENAME\\b\\s*+(?!(?:COLUMN|INDEX|KEY|CONSTRAINT)\\b)(?:(?:TO|AS)\\b|=)?+\\s*+(" + NAME + ")",
            Pattern.CASE_INSENSITIVE);
    private static final Pattern PARTITION_CLAUSE =
            Pattern.compile("(?:^|,)\\s*+(?:DROP|TRUNCATE|EXCHANGE|CONVERT)\\s+PARTITION\\b", Pattern.CASE_INSENSITIVE);

    /** What the statement does, as a message says it. */
    enum Kind {
        DROP("drop of "),
        /** It removes nothing itself, but shows that no table had the name. */
        CREATE("replacement of "),
        RENAME("rename of "),
        PARTITION("removal of a partition of "),
        DATABASE("drop of database ");

        private final String words;

        Kind(String words) {
            this.words = words;
        }
    }

    DdlRemoval(Kind kind, List<SourceTable> sources) {
        this(kind, sources, List.of());
    }

    private static Pattern statement(String regex) {
        return Pattern.compile("\\A\\s*+" + regex, Pattern.CASE_INSENSITIVE | Pattern.DOTALL);
    }

    /**
     * Null for a statement that is of no such kind.
     *
     * @param named the table that the message names
     */
    static @Nullable DdlRemoval parse(String ddl, SourceTable named) {
        String code = VERSIONED_COMMENT.matcher(ddl).replaceAll(" $1 ");
        String sql = COMMENT_OR_STRING.matcher(code).replaceAll(found -> found.group(1) == null ? " " : "$1");
        String dropped = firstGroup(DROP_TABLES, sql);
        dropped = dropped == null ? firstGroup(REPLACE_TABLE, sql) : dropped;
        if (dropped != null) {
            return new DdlRemoval(Kind.DROP, tables(dropped, named));
        }
        String created = firstGroup(CREATE_TABLE, sql);
        if (created != null) {
            return new DdlRemoval(Kind.CREATE, tables(created, named));
        }
        String database = firstGroup(DROP_DATABASE, sql);
        if (database != null) {
            return new DdlRemoval(
                    Kind.DATABASE, List.of(new SourceTable(unquoted(database), null, null, named.members())));
        }
        String pairs = firstGroup(RENAME_TABLES, sql);
        if (pairs != null) {
            return renamed(pairs, named);
        }
        Matcher alter = ALTER_TABLE.matcher(sql);
        if (!alter.find()) {
            return null;
        }
        String newName = firstGroup(RENAME_CLAUSE, alter.group(2));
        if (newName != null) {
            return new DdlRemoval(Kind.RENAME, tables(alter.group(1), named), tables(newName, named));
        }
        return PARTITION_CLAUSE.matcher(alter.group(2)).find()
                ? new DdlRemoval(Kind.PARTITION, tables(alter.group(1), named))
                : null;
    }

    /** As {@link #parse}, for a message that says by its type that it drops a table, and may lack the SQL. */
    static @Nullable DdlRemoval ofDrop(@Nullable String ddl, SourceTable named) {
        return ddl == null || ddl.isBlank() ? new DdlRemoval(Kind.DROP, List.of(named)) : parse(ddl, named);
    }

    private static DdlRemoval renamed(String pairs, SourceTable named) {
        List<SourceTable> oldNames = new ArrayList<>();
        List<SourceTable> newNames = new ArrayList<>();
        for (Matcher pair = RENAME_PAIR.matcher(pairs); pair.find(); ) {
            oldNames.addAll(tables(pair.group(1), named));
            newNames.addAll(tables(pair.group(2), named));
        }
        return new DdlRemoval(Kind.RENAME, oldNames, newNames);
    }

    private static List<SourceTable> tables(String names, SourceTable named) {
        return NAME_PARTS
                .matcher(names)
                .results()
                .map(name -> {
                    String qualifier = name.group(1) == null ? null : unquoted(name.group(1));
                    boolean isBeside = qualifier == null || qualifier.equals(named.schema());
                    return new SourceTable(
                            isBeside ? named.database() : qualifier,
                            isBeside ? named.schema() : null,
                            unquoted(name.group(2)),
                            named.members());
                })
                .toList();
    }

    private static @Nullable String firstGroup(Pattern pattern, String sql) {
        Matcher found = pattern.matcher(sql);
        return found.find() ? found.group(1) : null;
    }

    private static String unquoted(String part) {
        return part.startsWith("`") || part.startsWith("\"")
                ? part.substring(1, part.length() - 1).replace("``", "`")
                : part;
    }

    String description() {
        return sources.stream()
                .map(source -> kind == Kind.DATABASE ? String.valueOf(source.database()) : source.fullName())
                .collect(joining(", ", kind.words, ""));
    }
}
