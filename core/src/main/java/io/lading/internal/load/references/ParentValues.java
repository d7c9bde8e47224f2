package io.lading.internal.load.references;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The values that a parent's result has in the columns that a foreign key refers to. */
final class ParentValues implements AutoCloseable {
    /** Each entry has the ordinal of the row that brings it, and is flagged unless a later row supersedes that. */
    final KeySorter sorted;

    /** Whether there are more, which only the server will know. */
    boolean isIncomplete;

    private @Nullable TableResult table;
    private int knownOrphans;

    private ParentValues(KeySorter sorted) {
        this.sorted = sorted;
    }

    /** Of one of the job's tables. */
    static ParentValues of(TableResult parent, int[] columns, KeySorter into) {
        ParentValues values = new ParentValues(into);
        values.fill(() -> parent.walk(new TableResult.Visitor() {
            @Override
            public void kept(KeyValue[] row, int since, KeyValue @Nullable [] stored) {
                values.add(row, columns, since, true);
            }

            @Override
            public void superseded(KeyValue[] row, int since) {
                values.add(row, columns, since, false);
            }
        }));
        values.table = parent;
        values.knownOrphans = parent.lacksParent.cardinality();
        values.isIncomplete |= parent.keys.isCutShort();
        return values;
    }

    /** Of a table outside the job: at least those that are looked for. */
    static ParentValues of(StoredKeyReader parent, List<StoredKeyReader.Lookup> lookups, KeySorter into) {
        ParentValues values = new ParentValues(into);
        StoredKeyReader.Taker taker =
                (row, isInScope) -> values.add(row, lookups.get(0).columns, TableResult.STORED, true);
        values.fill(() -> {
            if (lookups.stream().anyMatch(StoredKeyReader.Lookup::isLarge)) {
                parent.readAll(taker);
            } else {
                parent.readMatching(lookups, taker);
            }
        });
        return values;
    }

    /** Whether they are this table's, and more of its rows have turned out to be orphans since. */
    boolean isOutdatedBy(TableResult result) {
        return result == table && result.lacksParent.cardinality() != knownOrphans;
    }

    private void fill(Runnable work) {
        try {
            work.run();
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    private void add(KeyValue[] row, int[] columns, int since, boolean isFinal) {
        if (KeyValue.areKnown(row, columns)) {
            sorted.add(row, columns, KeySorter.NO_COLUMNS, since, isFinal);
        } else {
            isIncomplete |= !KeyValue.isAmong(KeyValue.NULL, row, columns);
        }
    }

    @Override
    public void close() {
        sorted.close();
    }
}
