package io.lading.internal.load.prepare;

import static java.util.Objects.requireNonNull;

import io.lading.internal.job.ReplanReason;
import io.lading.internal.row.Row;
import io.lading.internal.row.RowStream;
import io.lading.internal.row.TypeInference;
import io.lading.internal.server.ServerFlavor;
import io.lading.internal.value.ColumnInference;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Watches rows whose table was designed from a sample. If any row needs another design, the load starts again with the
 * one that fits all, so a sample can save a pass over the input but never changes the result.
 */
record SampleGuard(RowStream rows, TypeInference surveyor, Run run, Cargo cargo, ServerFlavor flavor)
        implements RowStream {
    @Override
    public @Nullable Row next() {
        Row row = rows.next();
        if (row == null) {
            Map<String, ColumnInference> complete = surveyor.surveys();
            String definition = Cargo.design(run.job(), complete, flavor)
                    .collatedAs(requireNonNull(cargo.design()))
                    .createSql(cargo.table().name());
            if (!definition.equals(cargo.table().definition().sql())
                    || !options(complete).equals(options(cargo.surveys()))) {
                run.adopt(complete);
                throw ReplanReason.NEEDS_FULL_SCAN.exception();
            }
        } else if (row.shape() == Row.REJECTED && row.reject("").column() != null) {
            throw ReplanReason.NEEDS_FULL_SCAN.exception();
        }
        return row;
    }

    private static List<Map<String, List<String>>> options(Map<String, ColumnInference> surveys) {
        return surveys.values().stream().map(ColumnInference::options).toList();
    }

    @Override
    public double share() {
        return rows.share();
    }

    @Override
    public void close() {
        rows.close();
    }
}
