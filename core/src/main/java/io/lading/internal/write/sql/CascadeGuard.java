package io.lading.internal.write.sql;

import static io.lading.internal.server.Sql.quote;
import static java.util.stream.Collectors.joining;

import io.lading.internal.mapping.MergeRule;
import io.lading.internal.row.RowLayout;
import io.lading.internal.server.ForeignKey;
import io.lading.internal.server.Index;
import io.lading.internal.server.Table;
import java.util.ArrayList;
import java.util.List;

/** Refuses a row that would make a foreign key delete other rows, or set their references to NULL. */
record CascadeGuard(StrictExecutor strictly, WriteTarget destination, StagingTable stage) {
    /** The foreign keys through which rows of this shape could do so, unless the rule allows it. */
    List<ForeignKey> keysAtRisk(MergeRule rule, RowLayout shape) {
        if (!rule.refusesCascade()) {
            return List.of();
        }
        return destination.table().children().stream()
                .filter(key -> switch (rule.onMatch()) {
                    case DELETE, REPLACE -> key.cascades();
                    case UPDATE ->
                        key.clearsOnUpdate() && !assigned(key, rule, shape).isEmpty();
                    case REFUSE, SKIP -> false;
                })
                .toList();
    }

    /**
     * Whether one look before the slice finds every row that REPLACE would delete, with all its children. It does not
     * if the slice can add children, or if rows can meet on a unique index that no query can stand in for.
     */
    boolean foreseesReplace(MergeRule rule, RowLayout shape) {
        List<ForeignKey> keys = rule.onMatch() == MergeRule.Effect.REPLACE ? keysAtRisk(rule, shape) : List.of();
        if (keys.isEmpty()) {
            return true;
        }
        Table table = destination.table();
        MatchSql matching = new MatchSql(destination, rule, shape);
        return keys.stream().noneMatch(ForeignKey::circular)
                && table.uniqueIndexes().stream()
                        .allMatch(index ->
                                matching.neverMeets(index) || (index.exact() && matching.canTell(index.columns())));
    }

    /** Locks the rows that the slice would delete or change, so that they get no children before it has. */
    void check(Slice slice, MergeRule rule) {
        List<ForeignKey> keys = keysAtRisk(rule, slice.shape());
        if (keys.isEmpty()) {
            return;
        }
        String staged = slice.size() == 1 ? "" : stage.fill(slice, rule.key());
        for (ForeignKey key : keys) {
            for (ChildRows children : childRows(key, rule, slice, staged)) {
                children.parentLocks().forEach(strictly::any);
                if (strictly.any(children.lockingQuery())) {
                    throw ServerErrorExplainer.cascade(key, rule);
                }
            }
        }
    }

    /** @param staged empty if the slice is one row, which then goes as literals */
    List<ChildRows> childRows(ForeignKey key, MergeRule rule, Slice slice, String staged) {
        Table table = destination.table();
        RowLayout shape = slice.shape();
        MatchSql matching = new MatchSql(destination, rule, shape);
        List<String> values = staged.isEmpty() ? shape.literals(slice.row(0)) : StagingTable.values(shape);
        String alone = destination.aliased();
        if (rule.onMatch() == MergeRule.Effect.REPLACE) {
            List<ChildRows> byIndex = new ArrayList<>();
            for (Index index : table.uniqueIndexes()) {
                if (matching.canTell(index.columns())) {
                    String from = staged.isEmpty() ? alone : staged + " STRAIGHT_JOIN " + alone;
                    byIndex.add(new ChildRows(table, key, from, matching.equal(index.columns(), values)));
                }
            }
            return byIndex;
        }
        String condition = rule.onMatch() == MergeRule.Effect.DELETE
                ? "TRUE"
                : matching.wins(values) + " AND " + changes(key, rule, shape, values);
        return List.of(
                staged.isEmpty()
                        ? new ChildRows(table, key, alone, matching.sameKey(values) + " AND " + condition)
                        : new ChildRows(table, key, stage.join(staged, matching, shape), condition));
    }

    private static List<String> assigned(ForeignKey key, MergeRule rule, RowLayout shape) {
        return key.parentColumns().stream()
                .filter(column -> rule.resetsOthers()
                        || (shape.indexOf(column) >= 0 && !rule.key().contains(column)))
                .toList();
    }

    /** InnoDB goes by bytes, so another case of a letter is a change too. */
    private String changes(ForeignKey key, MergeRule rule, RowLayout shape, List<String> values) {
        return assigned(key, rule, shape).stream()
                .map(column -> {
                    int index = shape.indexOf(column);
                    if (index < 0) {
                        return "TRUE";
                    }
                    String same = shape.codecs().get(index).column().type().isText()
                            ? "HEX(CONVERT(%s USING utf8mb4)) <=> HEX(CONVERT(%s USING utf8mb4))"
                            : "%s <=> %s";
                    return "NOT (" + same.formatted("t." + quote(column), values.get(index)) + ")";
                })
                .collect(joining(" OR ", "(", ")"));
    }
}
