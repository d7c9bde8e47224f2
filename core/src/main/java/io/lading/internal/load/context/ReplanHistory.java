package io.lading.internal.load.context;

import io.lading.internal.job.ReplanException;
import io.lading.internal.job.ReplanReason;
import java.util.EnumSet;
import java.util.Set;
import java.util.function.Function;

/** Why earlier attempts at a job were abandoned. The next attempt plans so as not to meet the same obstacles. */
public record ReplanHistory(Set<ReplanReason> reasons) {
    public static final ReplanHistory NONE = new ReplanHistory(Set.of());

    public ReplanHistory plus(ReplanReason reason) {
        Set<ReplanReason> more = EnumSet.of(reason);
        more.addAll(reasons);
        return new ReplanHistory(Set.copyOf(more));
    }

    public boolean has(ReplanReason reason) {
        return reasons.contains(reason);
    }

    /** Whether fields and types must come from the whole input, since its first rows proved not to be enough. */
    public boolean needsFullScan() {
        return has(ReplanReason.NEEDS_FULL_SCAN);
    }

    /** Runs work that writes no row, and runs it once more if it turns out to need a full scan. */
    public <T> T retryingWithFullScan(Function<ReplanHistory, T> work) {
        try {
            return work.apply(this);
        } catch (ReplanException e) {
            if (e.reason() != ReplanReason.NEEDS_FULL_SCAN) {
                throw e;
            }
            return work.apply(plus(e.reason()));
        }
    }
}
