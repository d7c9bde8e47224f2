package io.lading.internal.write.sql;

import static io.lading.internal.server.Sql.quote;
import static java.util.stream.Collectors.joining;

import io.lading.Counts;
import io.lading.internal.mapping.MergeRule;
import io.lading.internal.server.Session;
import io.lading.spi.Operation;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Gives a row another key by UPDATE, so that it keeps its other columns and the rows that refer to it. */
final class KeyUpdater {
    private final StrictExecutor executor;
    private final WriteTarget target;
    private final SliceApplier applier;
    private final @Nullable RowGuard guard;

    KeyUpdater(Session session, WriteTarget target, SliceApplier applier) {
        executor = new StrictExecutor(session);
        this.target = target;
        this.applier = applier;
        guard = new KeyLookup(session, target).openGuard();
    }

    /** Both are slices of one row. */
    Counts move(Slice oldKey, Slice row) {
        if (row.layout().operation() == Operation.ADD) {
            return new KeylessRows(executor, target).update(oldKey, row) ? Counts.ofUpdated(1) : applier.apply(row);
        }
        MergeRule rule = target.rule();
        List<String> values = row.layout().literals(row.row(0));
        String atOld = new MatchSql(target, rule, oldKey.layout())
                .sameKey(oldKey.layout().literals(oldKey.row(0)));
        String atNew = new MatchSql(target, rule, row.layout()).sameKey(values);
        String table = target.aliased();
        if (guard != null) {
            guard.checkKeyChange(oldKey, row);
        }
        if (executor.any("SELECT 1 FROM " + table + " WHERE " + atNew + " AND NOT (" + atOld + ") LIMIT 1")) {
            // If the old key is still there too, the change would make one row of two.
            if (guard != null && executor.any("SELECT 1 FROM " + table + " WHERE " + atOld + " LIMIT 1")) {
                guard.checkOverwrite(row);
            }
            executor.execute("DELETE t FROM " + table + " WHERE " + atOld);
            return applier.apply(row);
        }
        List<String> names = row.layout().names();
        String assignments = IntStream.range(0, names.size())
                .mapToObj(index -> "t." + quote(names.get(index)) + " = " + values.get(index))
                .collect(joining(", "));
        return executor.execute("UPDATE " + table + " SET " + assignments + " WHERE " + atOld) > 0
                ? Counts.ofUpdated(1)
                : applier.apply(row);
    }
}
