package io.lading.internal.load.plan;

import io.lading.internal.mapping.MergeRule;
import io.lading.internal.server.Index;
import io.lading.internal.server.Table;
import io.lading.internal.write.sql.TransportLog;
import java.util.ArrayList;
import java.util.List;

/**
 * How a load runs.
 *
 * @param sortKey empty if the rows go in the input's order
 * @param laterIndexes which of a work table's indexes are built after its rows are in
 * @param mayHope whether the load may count on the server refusing no row, and start again in the input's order if
 *     it does
 * @param checksFirst whether the whole input is checked before the first row is sent
 * @param helperIndex whether an index on the key is added for the time of the load
 * @param transport the statements that the rows are expected to go by
 * @param steersChunks whether chunks stay under {@code chunkBytes} where they would hold their locks for long
 * @param reasons sentences on why this way
 * @param cautions sentences on what is slower or less safe than usual
 */
public record Plan(
        Strategy strategy,
        Removal removal,
        List<String> sortKey,
        LaterIndexes laterIndexes,
        boolean mayHope,
        boolean checksFirst,
        boolean helperIndex,
        String transport,
        int connections,
        int chunkBytes,
        boolean steersChunks,
        List<String> reasons,
        List<String> cautions) {
    /** Where the rows go, and when they show. */
    public enum Strategy {
        /** Chunk by chunk into a table of Lading's own, which then takes the table's place. */
        WORK_TABLE,
        ONE_TRANSACTION,
        /** Chunk by chunk into the table itself. */
        CHUNKS
    }

    /** How rows that the input lacks leave the table, unless a swap takes them. */
    public enum Removal {
        NONE,
        EVERYTHING_FIRST,
        ABSENT_KEYS_FIRST,
        ABSENT_KEYS_LAST
    }

    /** Which indexes wait. */
    public enum LaterIndexes {
        NONE,
        PLAIN,
        ALL
    }

    /** The plan in a few words. */
    public String summary() {
        return summary(transport, connections);
    }

    /** The same with what was done in place of what was expected. */
    public String summary(TransportLog log) {
        return log.isEmpty() ? summary() : summary(log.methods(), log.connections());
    }

    private String summary(String sentBy, int sessions) {
        List<String> words = new ArrayList<>();
        words.add(
                switch (strategy) {
                    case WORK_TABLE -> "work table and rename";
                    case ONE_TRANSACTION -> "one transaction";
                    case CHUNKS -> "chunk by chunk";
                });
        if (!sortKey.isEmpty()) {
            words.add("sorted by key");
        }
        if (laterIndexes != LaterIndexes.NONE) {
            words.add("indexes afterwards");
        }
        words.add(sentBy + (sessions > 1 ? " on " + sessions + " connections" : ""));
        return String.join(", ", words);
    }

    /** Whether one of a work table's indexes is built afterwards. */
    public boolean defers(Index index, Table table, MergeRule rule) {
        return defers(laterIndexes, index, table, rule);
    }

    static boolean defers(LaterIndexes later, Index index, Table table, MergeRule rule) {
        boolean needed = index.isPrimary()
                || (!rule.key().isEmpty()
                        && index.columns().stream().anyMatch(rule.key()::contains)
                        && !primaryFinds(table, rule))
                || table.columns().stream()
                        .anyMatch(column ->
                                column.autoIncrement() && index.columns().get(0).equals(column.name()));
        // Without a primary key, a unique index may be the one that the rows are stored in.
        boolean movable = !index.unique()
                || (later == LaterIndexes.ALL && !table.primaryKey().isEmpty());
        return later != LaterIndexes.NONE && !needed && movable;
    }

    private static boolean primaryFinds(Table table, MergeRule rule) {
        return table.indexes().stream().anyMatch(index -> index.isPrimary() && index.finds(rule.key()));
    }
}
