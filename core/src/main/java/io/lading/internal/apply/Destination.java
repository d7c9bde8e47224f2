package io.lading.internal.apply;

import static io.lading.internal.server.Sql.quote;

import io.lading.internal.ddl.HelperIndex;
import io.lading.internal.plan.Rule;
import io.lading.internal.plan.SendLog;
import io.lading.internal.row.Shapes;
import io.lading.internal.server.Index;
import io.lading.internal.server.Table;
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
 * @param sendLog hears by which statements the rows go
 * @param events those of a stream whose rows must not collide; null where the server alone says which rows are one
 */
public record Destination(
        String name,
        Table table,
        Rule rule,
        Shapes shapes,
        String sliceCondition,
        boolean keyIsIndexed,
        boolean startsEmpty,
        boolean canStage,
        @Nullable ServerFile serverFile,
        SendLog sendLog,
        @Nullable EventSequence events) {

    /** For a load. */
    public Destination(
            String name,
            Table table,
            Rule rule,
            Shapes shapes,
            String sliceCondition,
            boolean keyIsIndexed,
            boolean startsEmpty,
            boolean canStage,
            @Nullable ServerFile serverFile,
            SendLog sendLog) {
        this(name, table, rule, shapes, sliceCondition, keyIsIndexed, startsEmpty, canStage, serverFile, sendLog, null);
    }

    /** For a writer whose bill does not name its statements. */
    public Destination(
            String name,
            Table table,
            Rule rule,
            Shapes shapes,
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
                new SendLog(),
                null);
    }

    /** The same, with rows found by a scan. */
    Destination withoutIndex() {
        return new Destination(
                name, table, rule, shapes, sliceCondition, false, startsEmpty, canStage, serverFile, sendLog, events);
    }

    /** The same, with no row overwritten by one that the source of these events holds apart from it. */
    public Destination guardedBy(EventSequence sequence) {
        return new Destination(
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
                sequence);
    }

    /** The index that finds rows by the key, where {@link #keyIsIndexed}. */
    Index finder(Rule applied) {
        return applied.finder(table).orElseGet(() -> HelperIndex.of(table, applied.matchedColumns()));
    }
    /** The table under the alias {@code t}. */
    String aliased() {
        return quote(name) + " AS t";
    }
}
