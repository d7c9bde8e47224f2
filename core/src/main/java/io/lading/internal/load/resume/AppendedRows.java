package io.lading.internal.load.resume;

import io.lading.Counts;
import io.lading.internal.ledger.CommittedRanges;
import io.lading.internal.ledger.LoadRecord;
import java.util.function.LongSupplier;

/** Whether the rows that an earlier load added are still in the table. */
enum AppendedRows {
    THERE,
    GONE,
    UNCLEAR;

    /**
     * @param count what the search found of some of the load's rows
     * @param sameOptions false if the load may have made other rows of the same content
     */
    static AppendedRows judge(
            RowSearch search,
            RowSearch.Count count,
            LoadRecord load,
            CommittedRanges progress,
            boolean sameOptions,
            LongSupplier tableRows) {
        Counts done = progress.counts();
        if (count.missing() == 0 || (count.found() > 0 && count.missing() <= progress.refusedWithFreeKey())) {
            // Rows may be edited after a load. But if not one is as it was written, others have taken their keys.
            boolean mayBeEdited = sameOptions && (count.same() > 0 || !search.provesChange());
            return mayBeEdited || count.different() <= done.skipped() + done.rejected() ? THERE : UNCLEAR;
        }
        if (search.hasKey() ? search.triggerSetsKey() : !search.provesAbsence()) {
            // A trigger may have changed the values, so only the count can speak for them.
            if (!sameOptions || load.progress().rowsBefore() < 0) {
                return UNCLEAR;
            }
            long surplus = tableRows.getAsLong() - load.progress().rowsBefore() - done.inserted();
            // Many such triggers leave most keys alone, and then the surplus may be rows that came in their place.
            boolean doubtsSurplus = search.hasKey() && load.state() == LoadRecord.State.DONE;
            return surplus == 0 || (surplus > 0 && !doubtsSurplus) ? THERE : UNCLEAR;
        }
        return count.found() == 0 ? GONE : UNCLEAR;
    }
}
