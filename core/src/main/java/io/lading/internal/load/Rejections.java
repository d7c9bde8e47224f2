package io.lading.internal.load;

import io.lading.Bill;
import io.lading.LadingException;
import io.lading.RefusedException;
import io.lading.Reject;
import io.lading.internal.job.RowLimit;
import io.lading.internal.job.WriteSettings;
import io.lading.internal.ledger.Fingerprint;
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
final class Rejections {
    private final WriteSettings writing;
    private List<Reject> fatal = List.of();
    private @Nullable RejectLog log;
    private Map<String, List<String>> options = Map.of();

    Rejections(WriteSettings writing) {
        this.writing = writing;
    }

    /** @param readingOptions those that read the folder's files */
    void keepIn(RejectLog chosen, Map<String, List<String>> readingOptions) {
        log = chosen;
        options = readingOptions;
    }

    void forgetLog() {
        log = null;
    }

    @Nullable
    RejectLog log() {
        return log;
    }

    /** Words the refusal. Of a load that leaves nothing in the table, rejects stay only in a folder that was named. */
    LadingException overBudget(TooManyRejects tooMany, boolean nothingShows, @Nullable MappedInput input) {
        Path folder = writing.rejectsFolder();
        fatal = tooMany.rows().stream()
                .limit(RejectLog.SHOWN)
                .map(RejectedRow::reject)
                .toList();
        if (nothingShows && folder != null && input != null) {
            log = log != null ? log : new RejectLog(folder, Fingerprint.fresh(), input.sources());
            log.add(tooMany.rows());
        } else if (nothingShows && log != null) {
            fatal = Stream.concat(fatal.stream(), log.first().stream()).toList();
            log.discard();
        }
        return new RefusedException((tooMany.count() == 1 ? "A row is" : tooMany.count() + " rows are")
                + " refused, and --max-rejects allows " + spelled(writing.maxRejects()) + ".");
    }

    private static String spelled(RowLimit budget) {
        if (budget.isShare()) {
            return BigDecimal.valueOf(budget.percent()).stripTrailingZeros().toPlainString() + "%";
        }
        return budget.allowsNone() ? "none" : String.valueOf(budget.rows());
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
