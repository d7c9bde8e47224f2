package io.lading.internal.load.resume;

import io.lading.Message;
import io.lading.internal.ledger.CommittedRanges;
import io.lading.internal.ledger.LoadRecord;
import io.lading.internal.load.prepare.PreparedInput;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rows that a load still has to write: all of them, or those that an unfinished run did not commit.
 *
 * @param input without the files that were loaded before
 * @param unfinished the ledger's record of the load that is resumed; null for a new load
 * @param committed the rows that it committed
 */
public record ResumePoint(
        PreparedInput input,
        String loadId,
        @Nullable LoadRecord unfinished,
        CommittedRanges committed,
        List<Message> notes)
        implements StartingPoint {

    /** The rows that {@code sync} or {@code overwrite} has removed already. */
    public long removedRows() {
        return unfinished == null ? 0 : unfinished.progress().removed();
    }

    /** The rows of other tables that cascades have removed already. */
    public long cascadedRows() {
        return committed.cascaded()
                + (unfinished == null ? 0 : unfinished.progress().cascaded());
    }
}
