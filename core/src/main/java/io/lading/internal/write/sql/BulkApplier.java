package io.lading.internal.write.sql;

import io.lading.Counts;
import io.lading.internal.mapping.MergeRule;
import io.lading.internal.row.RowLayout;
import io.lading.internal.server.Index;
import io.lading.internal.server.Session;
import java.util.BitSet;
import java.util.List;

/**
 * Applies a slice in a few statements, through a stage. The server takes the rows in any order, so it first proves that
 * the order cannot matter, and otherwise asks for a smaller slice.
 */
final class BulkApplier {
    private final StrictExecutor strictly;
    private final WriteTarget destination;
    private final Transport transport;
    private final StagingTable stage;
    private final KeyLookup keys;

    BulkApplier(Session session, WriteTarget destination, Transport transport) {
        this.destination = destination;
        this.transport = transport;
        strictly = new StrictExecutor(session);
        keys = new KeyLookup(session, destination);
        stage = new StagingTable(session, destination, transport);
    }

    /** What one round did, and the rows that it left: those whose key an earlier row has, or all if their order matters. */
    record Round(Counts counts, Slice left) {}

    Round apply(Slice slice, MergeRule rule) {
        MatchSql matching = new MatchSql(destination, rule, slice.shape());
        String staged = stage.fill(slice, rule.key());
        BitSet repeats = new BitSet();
        if (slice.size() > 1) {
            stage.repeats(staged, slice.shape(), rule.key()).keySet().forEach(repeats::set);
            if (!orderIsFree(matching, staged, slice.shape(), rule, !repeats.isEmpty())) {
                if (destination.keyIsIndexed() || !PrimaryKeyLookup.canLocate(destination.table())) {
                    throw SliceRefusedException.needsSmallerSlice();
                }
                // Each smaller slice would read the whole table.
                return new Round(Counts.ZERO, slice);
            }
        }
        Slice firsts = slice;
        if (!repeats.isEmpty()) {
            firsts = slice.without(repeats);
            staged = stage.fill(firsts, rule.key());
        }
        String join = stage.join(staged, matching, slice.shape());
        Counts counts = applyDistinct(firsts, rule, matching, join);
        // A key's first delete leaves nothing for its others.
        return rule.onMatch() == MergeRule.Effect.DELETE
                ? new Round(counts.plus(Counts.ofSkipped(repeats.cardinality())), slice.part(0, 0))
                : new Round(counts, slice.only(repeats));
    }

    private Counts applyDistinct(Slice slice, MergeRule rule, MatchSql matching, String join) {
        List<String> values = StagingTable.values(slice.shape());
        String change = rule.onMatch() == MergeRule.Effect.DELETE
                ? "DELETE t FROM " + join
                : "UPDATE " + join + " SET " + matching.assignments(values) + " WHERE " + matching.wins(values);
        boolean guardsKeys = !keys.inexactKey(slice.shape()).isEmpty();
        if (!rule.insertsUnmatched()
                && !guardsKeys
                && rule.keyIsUnique(destination.table())
                && destination.table().children().isEmpty()) {
            return changed(rule, strictly.execute(change), slice.size());
        }
        BitSet matched = new BitSet();
        BitSet winning = new BitSet();
        BitSet colliding = new BitSet();
        String collides = guardsKeys ? ", " + keys.spelledOtherwise(slice.shape(), values) : "";
        strictly.query("SELECT s.n, " + matching.wins(values) + collides + " FROM " + join + " FOR UPDATE", row -> {
            matched.set(row.getInt(1));
            if (row.getBoolean(2)) {
                winning.set(row.getInt(1));
            }
            if (guardsKeys && row.getBoolean(3)) {
                colliding.set(row.getInt(1));
            }
        });
        if (!colliding.isEmpty()) {
            throw SliceRefusedException.needsSmallerSlice();
        }
        Slice unmatched = slice.without(matched);
        int hits = matched.cardinality();
        Counts counts = switch (rule.onMatch()) {
            case REFUSE -> {
                if (hits > 0) {
                    throw ServerErrorExplainer.keyExists(rule.key());
                }
                yield Counts.ZERO;
            }
            case SKIP -> Counts.ofSkipped(hits);
            case REPLACE -> Counts.ofUpdated(hits);
            case UPDATE, DELETE -> {
                if (!winning.isEmpty()) {
                    strictly.execute(change);
                }
                yield changed(rule, winning.cardinality(), hits);
            }
        };
        if (!rule.insertsUnmatched()) {
            return counts.plus(Counts.ofSkipped(unmatched.size()));
        }
        // Another connection may take a key that was free. INSERT then fails, where REPLACE would be billed as an
        // insert. But ids from the server must follow the input's order, and such a slice runs alone.
        boolean replaces = rule.onMatch() == MergeRule.Effect.REPLACE && hits > 0;
        boolean inOrder = replaces && transport.getsIds(slice.shape());
        if (replaces) {
            transport.toTable(
                    destination.name(), inOrder ? slice : slice.only(matched), InsertTarget.Duplicates.REPLACE);
        }
        if (!inOrder && unmatched.size() > 0) {
            transport.toTable(destination.name(), unmatched, InsertTarget.Duplicates.REFUSE);
        }
        return counts.plus(Counts.ofInserted(unmatched.size()));
    }

    private static Counts changed(MergeRule rule, long rows, long outOf) {
        Counts changed = rule.onMatch() == MergeRule.Effect.DELETE ? Counts.ofDeleted(rows) : Counts.ofUpdated(rows);
        return changed.plus(Counts.ofSkipped(outOf - rows));
    }

    private boolean orderIsFree(MatchSql matching, String staged, RowLayout shape, MergeRule rule, boolean keysRepeat) {
        boolean canUndo = destination.table().transactional();
        List<Index> rivals = matching.rivals();
        boolean replaces = rule.onMatch() == MergeRule.Effect.REPLACE;
        // A row that replaces another gets an id of its own, which would be out of turn in a later round.
        if (keysRepeat
                && (!rivals.isEmpty()
                        || !canUndo
                        || rule.onMatch() == MergeRule.Effect.REFUSE
                        || (replaces && transport.getsIds(shape)))) {
            return false;
        }
        List<String> values = StagingTable.values(shape);
        for (Index rival : rivals) {
            // Two rows that bring the same value fail the statement, but REPLACE hides that, MyISAM cannot undo it,
            // and it would spend ids.
            boolean clash = strictly.any("SELECT 1 FROM " + staged + " STRAIGHT_JOIN " + destination.aliased() + " ON "
                            + matching.equal(rival.columns(), values) + " WHERE (" + matching.sameKey(values)
                            + ") IS NOT TRUE LIMIT 1")
                    || ((!canUndo || replaces || transport.getsIds(shape))
                            && !stage.repeats(staged, shape, rival.columns()).isEmpty());
            if (clash) {
                return false;
            }
        }
        return true;
    }
}
