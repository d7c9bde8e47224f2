package io.lading.cluster;

import static java.util.Objects.requireNonNull;

import io.lading.Step;
import io.lading.internal.load.context.LoadContext;
import io.lading.internal.load.prepare.InputRows;
import io.lading.internal.load.prepare.PreparedInput;
import io.lading.internal.load.prepare.RowCheck;
import io.lading.internal.rejects.RejectedRow;
import io.lading.internal.row.PassCounts;
import io.lading.internal.row.Row;
import io.lading.internal.row.RowStream;
import io.lading.internal.row.StepProgress;
import io.lading.internal.row.sort.Sorter;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows that a cluster has checked. They stay there unless this process has to read them. */
final class ClusterRows implements InputRows {
    private final LoadContext context;
    private final PreparedInput input;
    private final CheckedClusterRows checked;
    private final boolean isSorted;
    private final RowCheck check;
    private @Nullable Sorter fetched;

    /** @throws TooManyRejects if more rows are bad than the job allows */
    ClusterRows(LoadContext context, PreparedInput input, CheckedClusterRows checked, boolean isSorted) {
        this.context = context;
        this.input = input;
        this.checked = checked;
        this.isSorted = isSorted;
        List<RejectedRow> rejects = new ArrayList<>();
        try (RowStream bad = checked.fetchRejects(input.encoding())) {
            for (Row row = bad.next(); row != null && rejects.size() < RowCheck.MAX_KEPT_REJECTS; row = bad.next()) {
                rejects.add(RejectedRow.of(row, input.mapped()::partName));
            }
        }
        check = new RowCheck(checked.rows(), checked.badRows(), rejects, checked.layouts(input.encoding()))
                .requireWithin(context.job().writing().maxRejects());
    }

    CheckedClusterRows onCluster() {
        return checked;
    }

    @Override
    public void fetch() {
        if (fetched == null) {
            Sorter into = context.resources().sorter(1);
            try {
                StepProgress.start(context.listener(), Step.GATHERING_ROWS)
                        .drain(
                                checked.fetch(
                                        input.encoding(),
                                        isSorted ? FetchedRows.Content.ROWS_WITH_KEYS : FetchedRows.Content.ROWS),
                                into::add);
                fetched = into;
            } finally {
                if (fetched == null) {
                    into.close();
                }
            }
        }
    }

    @Override
    public RowStream open() {
        fetch();
        return requireNonNull(fetched).sorted();
    }

    @Override
    public PreparedInput input() {
        return input;
    }

    @Override
    public RowCheck check() {
        return check;
    }

    @Override
    public PassCounts passCounts() {
        return checked.passCounts();
    }

    @Override
    public boolean hasStatistics() {
        return false;
    }

    @Override
    public void close() {
        if (fetched != null) {
            fetched.close();
        }
    }
}
