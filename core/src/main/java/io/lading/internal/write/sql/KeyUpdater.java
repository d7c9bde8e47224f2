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
    private final StrictExecutor strictly;
    private final WriteTarget destination;
    private final SliceApplier applier;
    private final @Nullable RowGuard guard;

    KeyUpdater(Session session, WriteTarget destination, SliceApplier applier) {
        strictly = new StrictExecutor(session);
        this.destination = destination;
        this.applier = applier;
        guard = new KeyLookup(session, destination).openGuard();
    }

    /** Both are slices of one row. */
    Counts move(Slice oldKey, Slice row) {
        if (row.shape().operation() == Operation.ADD) {
            return new KeylessRows(strictly, destination).update(oldKey, row)
                    ? Counts.ofUpdated(1)
                    : applier.apply(row);
        }
        MergeRule rule = destination.rule();
        List<String> values = row.shape().literals(row.row(0));
        String atOld = new MatchSql(destination, rule, oldKey.shape())
                .sameKey(oldKey.shape().literals(oldKey.row(0)));
        String atNew = new MatchSql(destination, rule, row.shape()).sameKey(values);
        String table = destination.aliased();
        if (guard != null) {
            guard.checkKeyChange(oldKey, row);
        }
        if (strictly.any("SELECT 1 FROM " + table + " WHERE " + atNew + " AND NOT (" + atOld + ") LIMIT 1")) {
            // If the old key is still there too, the change would make one row of two.
            if (guard != null && strictly.any("SELECT 1 FROM " + table + " WHERE " + atOld + " LIMIT 1")) {
                guard.checkOverwrite(row);
            }
            strictly.execute("DELETE t FROM " + table + " WHERE " + atOld);
            return applier.apply(row);
        }
        List<String> names = row.shape().names();
        String assignments = IntStream.range(0, names.size())
                .mapToObj(index -> "t." + quote(names.get(index)) + " = " + values.get(index))
                .collect(joining(", "));
        return strictly.execute("UPDATE " + table + " SET " + assignments + " WHERE " + atOld) > 0
                ? Counts.ofUpdated(1)
                : applier.apply(row);
    }
}
