package io.lading.internal.load.report;

import io.lading.Bill;
import io.lading.Counts;
import io.lading.LadingException;
import io.lading.Message;
import io.lading.Option;
import io.lading.RefusedException;
import io.lading.Reject;
import io.lading.internal.job.RowLimit;
import io.lading.internal.job.WriteSettings;
import io.lading.internal.ledger.Fingerprint;
import io.lading.internal.ledger.LoadRecord;
import io.lading.internal.load.prepare.PreparedInput;
import io.lading.internal.rejects.RejectLog;
import io.lading.internal.rejects.RejectedRow;
import io.lading.internal.rejects.TooManyRejects;
import io.lading.internal.row.MappedInput;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rejects that a load's bill shows: those in its folder, and those that ended it. */
final class RejectSummary {
    private final WriteSettings writing;
    private List<Reject> fatal = List.of();
    private @Nullable RejectLog log;
    private Map<String, List<String>> options = Map.of();

    RejectSummary(WriteSettings writing) {
        this.writing = writing;
    }

    void keepIn(RejectLog chosen, PreparedInput input) {
        log = chosen;
        options = RejectOptions.of(input);
    }

    /** Takes up the rejects of a load that an earlier run began. */
    void resume(LoadRecord load, Counts committed, PreparedInput input) {
        RejectLog earlier = new RejectLog(
                Path.of(load.owner().rejectsFolder()), load.id(), input.mapped().readers());
        if (committed.rejected() == 0) {
            // It holds only those of a chunk that never committed, and this run may choose another folder.
            earlier.discard();
        } else {
            earlier.resume(committed.rejected());
            keepIn(earlier, input);
        }
    }

    /** @param loadIsLost whether the server has lost the rows that these rejects belong with */
    void startAttempt(boolean loadIsLost) {
        if (loadIsLost && log != null) {
            log.discard();
        }
        log = null;
    }

    @Nullable
    RejectLog log() {
        return log;
    }

    /** Words the refusal. Of a load that leaves nothing in the table, rejects stay only in a folder that was named. */
    LadingException refusalFor(TooManyRejects tooMany, boolean nothingIsVisible, @Nullable MappedInput input) {
        Path folder = writing.rejectsFolder();
        fatal = tooMany.rows().stream()
                .limit(RejectLog.SHOWN)
                .map(RejectedRow::reject)
                .toList();
        if (nothingIsVisible && folder != null && input != null) {
            log = log != null ? log : new RejectLog(folder, Fingerprint.fresh(), input.readers());
            log.add(tooMany.rows());
        } else if (nothingIsVisible && log != null) {
            fatal = Stream.concat(fatal.stream(), log.first().stream()).toList();
            log.discard();
        }
        return new RefusedException(Message.of(
                tooMany.count() == 1 ? "A row is" : tooMany.count() + " rows are",
                " refused, and ",
                Option.MAX_REJECTS,
                " allows ",
                spelled(writing.maxRejects()),
                "."));
    }

    private static String spelled(RowLimit limit) {
        if (limit.isShare()) {
            return BigDecimal.valueOf(limit.percent()).stripTrailingZeros().toPlainString() + "%";
        }
        return limit.allowsNone() ? "none" : String.valueOf(limit.rows());
    }

    List<Reject> first() {
        return Stream.concat(fatal.stream(), log == null ? Stream.empty() : log.first().stream())
                .distinct()
                .limit(RejectLog.SHOWN)
                .toList();
    }

    Bill.@Nullable RejectsFolder folder() {
        return log == null || log.isEmpty() ? null : new Bill.RejectsFolder(log.folder(), options);
    }
}
