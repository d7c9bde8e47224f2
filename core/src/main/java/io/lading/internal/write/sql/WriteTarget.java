package io.lading.internal.write.sql;

import static io.lading.internal.server.Sql.quote;

import io.lading.internal.mapping.MergeRule;
import io.lading.internal.row.RowLayouts;
import io.lading.internal.server.Index;
import io.lading.internal.server.Table;
import io.lading.internal.write.table.HelperIndex;
import org.jspecify.annotations.Nullable;

/**
 * The table that chunks are written to, and the rule that they are written by. It holds no connection.
 *
 * @param name that of the table or of its work table
 * @param table what it looks like while it is written to
 * @param sliceCondition the SQL condition that a row of the table, under the alias {@code t}, lies in the slice
 * @param keyIsIndexed whether rows can be found by key
 * @param startsEmpty whether a row can match only one that this load wrote
 * @param canStage whether the account may create temporary tables
 * @param serverFile null unless the server reads the rows from a file
 * @param sendLog records by which statements the rows go
 * @param guard null where the server alone says which rows are one
 */
public record WriteTarget(
        String name,
        Table table,
        MergeRule rule,
        RowLayouts shapes,
        String sliceCondition,
        boolean keyIsIndexed,
        boolean startsEmpty,
        boolean canStage,
        @Nullable ServerFile serverFile,
        TransportLog sendLog,
        RowGuard.@Nullable Factory guard) {

    /** For a load. */
    public WriteTarget(
            String name,
            Table table,
            MergeRule rule,
            RowLayouts shapes,
            String sliceCondition,
            boolean keyIsIndexed,
            boolean startsEmpty,
            boolean canStage,
            @Nullable ServerFile serverFile,
            TransportLog sendLog) {
        this(name, table, rule, shapes, sliceCondition, keyIsIndexed, startsEmpty, canStage, serverFile, sendLog, null);
    }

    /** For a writer whose bill does not name its statements. */
    public WriteTarget(
            String name,
            Table table,
            MergeRule rule,
            RowLayouts shapes,
            String sliceCondition,
            boolean keyIsIndexed,
            boolean startsEmpty,
            boolean canStage,
            @Nullable ServerFile serverFile) {
        this(
                name,
                table,
                rule,
                shapes,
                sliceCondition,
                keyIsIndexed,
                startsEmpty,
                canStage,
                serverFile,
                new TransportLog(),
                null);
    }

    /** The same, with rows found by a scan. */
    WriteTarget withoutIndex() {
        return new WriteTarget(
                name, table, rule, shapes, sliceCondition, false, startsEmpty, canStage, serverFile, sendLog, guard);
    }

    /** The same, with a guard. */
    public WriteTarget guardedBy(RowGuard.Factory factory) {
        return new WriteTarget(
                name,
                table,
                rule,
                shapes,
                sliceCondition,
                keyIsIndexed,
                startsEmpty,
                canStage,
                serverFile,
                sendLog,
                factory);
    }

    /** The index that finds rows by the key, where {@link #keyIsIndexed}. */
    Index keyIndex(MergeRule applied) {
        return applied.finder(table).orElseGet(() -> HelperIndex.of(table, applied.matchedColumns()));
    }
    /** The table under the alias {@code t}. */
    String aliased() {
        return quote(name) + " AS t";
    }
}
