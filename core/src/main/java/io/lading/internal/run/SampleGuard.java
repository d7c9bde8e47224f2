package io.lading.internal.run;

import static java.util.Objects.requireNonNull;

import io.lading.internal.row.Row;
import io.lading.internal.row.RowStream;
import io.lading.internal.row.Surveyor;
import io.lading.internal.server.Flavor;
import io.lading.internal.value.ColumnSurvey;
import io.lading.internal.value.SurveyNeededException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Watches rows whose table was designed from a sample. If any row needs another design, the load starts again with the
 * one that fits all, so a sample can save a pass over the input but never changes the result.
 */
record SampleGuard(RowStream rows, Surveyor surveyor, Run run, Cargo cargo, Flavor flavor) implements RowStream {
    @Override
    public @Nullable Row next() {
        Row row = rows.next();
        if (row == null) {
            Map<String, ColumnSurvey> complete = surveyor.surveys();
            String definition = Cargo.design(run.job(), complete, flavor)
                    .collatedAs(requireNonNull(cargo.design()))
                    .createSql(cargo.table().name());
            if (!definition.equals(cargo.table().definition().sql())
                    || !options(complete).equals(options(cargo.surveys()))) {
                run.adopt(complete);
                throw new SurveyNeededException();
            }
        } else if (row.shape() == Row.REJECTED && row.reject("").column() != null) {
            throw new SurveyNeededException();
        }
        return row;
    }

    private static List<Map<String, List<String>>> options(Map<String, ColumnSurvey> surveys) {
        return surveys.values().stream().map(ColumnSurvey::options).toList();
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
