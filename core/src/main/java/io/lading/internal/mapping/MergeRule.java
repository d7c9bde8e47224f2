package io.lading.internal.mapping;

import io.lading.internal.server.Column;
import io.lading.internal.server.Index;
import io.lading.internal.server.Table;
import java.io.Serializable;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a row does to the table: the job's mode, made precise for this table and this input.
 *
 * @param key the columns that match rows; empty where the table's own unique indexes do all the matching
 * @param newer the column that must be greater in the row for it to update
 * @param sliceColumns the columns of {@code --where}; only rows in the slice can match
 * @param resetsOthers whether an update gives the columns that the row lacks their defaults
 * @param refusesCascade whether a row is refused if a foreign key would delete other rows for it, or clear their values
 * @param avoidedIndex an index on the key that would find these rows more slowly than a scan
 */
public record MergeRule(
        Effect onMatch,
        boolean insertsUnmatched,
        List<String> key,
        @Nullable String newer,
        List<String> sliceColumns,
        boolean resetsOthers,
        boolean refusesCascade,
        @Nullable String avoidedIndex)
        implements Serializable {
    /** What happens when a row's key is in the table. */
    public enum Effect {
        REFUSE,
        SKIP,
        REPLACE,
        UPDATE,
        DELETE
    }

    /** One that lets foreign keys act as they are defined, and goes by any index. */
    public MergeRule(
            Effect onMatch,
            boolean insertsUnmatched,
            List<String> key,
            @Nullable String newer,
            List<String> sliceColumns,
            boolean resetsOthers) {
        this(onMatch, insertsUnmatched, key, newer, sliceColumns, resetsOthers, false, null);
    }

    MergeRule refusingCascade() {
        return new MergeRule(onMatch, insertsUnmatched, key, newer, sliceColumns, resetsOthers, true, avoidedIndex);
    }

    public MergeRule avoiding(Index index) {
        return new MergeRule(
                onMatch, insertsUnmatched, key, newer, sliceColumns, resetsOthers, refusesCascade, index.name());
    }

    /** The columns that tell a row's key: its own, with what a generated one is computed from in its place. */
    public List<String> keyInputs(Table table) {
        return table.expressions().inputsOf(key);
    }

    /** A rule that has no more to it than its key. */
    public static MergeRule of(Effect onMatch, List<String> key) {
        return new MergeRule(onMatch, onMatch != Effect.DELETE, key, null, List.of(), false);
    }

    /** The columns that a match compares. */
    public List<String> matchedColumns() {
        return Stream.concat(key.stream(), sliceColumns.stream()).distinct().toList();
    }

    /** Whether an index is unique on the key, within the slice. */
    public boolean isKeyOf(Index index) {
        return index.unique()
                && index.exact()
                && !key.isEmpty()
                && index.columns().containsAll(key)
                && matchedColumns().containsAll(index.columns());
    }

    public boolean keyIsUnique(Table table) {
        return table.indexes().stream().anyMatch(this::isKeyOf);
    }

    public boolean keyIsIndexed(Table table) {
        return finder(table).isPresent();
    }

    /** An index that finds rows by the key; a unique one if there is one. */
    public Optional<Index> finder(Table table) {
        return table.indexes().stream()
                .filter(index -> index.finds(matchedColumns()) || index.finds(key))
                .filter(index -> index.isPrimary() || table.servesQueries(index))
                .filter(index -> !index.name().equals(avoidedIndex))
                .max(Comparator.comparing(Index::unique).thenComparing(Index::exact));
    }

    /**
     * The unique indexes, other than {@code own}, on which rows with values for {@code columns} can get in each other's
     * way.
     */
    public List<Index> otherUniqueIndexes(Table table, List<String> columns, Predicate<Index> own) {
        if (onMatch == Effect.DELETE) {
            return List.of();
        }
        return table.uniqueIndexes().stream()
                .filter(own.negate())
                .filter(index ->
                        insertsUnmatched ? !getsFreshId(index, table, columns) : isChanged(index, table, columns))
                .toList();
    }

    private static boolean getsFreshId(Index index, Table table, List<String> columns) {
        return table.columns().stream()
                .anyMatch(column -> column.autoIncrement()
                        && index.columns().contains(column.name())
                        && !columns.contains(column.name()));
    }

    private boolean isChanged(Index index, Table table, List<String> columns) {
        return index.columns().stream().anyMatch(name -> {
            Column column = table.column(name);
            return column == null || column.generated() || (columns.contains(name) && !key.contains(name));
        });
    }
}
