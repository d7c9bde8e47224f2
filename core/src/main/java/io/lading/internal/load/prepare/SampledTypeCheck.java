package io.lading.internal.load.prepare;

import static java.util.Objects.requireNonNull;

import io.lading.Option;
import io.lading.internal.job.ReplanReason;
import io.lading.internal.row.Row;
import io.lading.internal.row.RowStream;
import io.lading.internal.row.TypeInference;
import io.lading.internal.value.infer.ColumnInference;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Watches rows whose table was designed from a sample. If any row needs another design, the load starts again with
 * the one that fits all, so a sample can save a pass over the input but never changes the result.
 */
record SampledTypeCheck(
        RowStream rows,
        TypeInference inference,
        PreparedInput input,
        Consumer<Map<String, ColumnInference>> onCompleteTypes)
        implements RowStream {

    @Override
    public @Nullable Row next() {
        Row row = rows.next();
        if (row == null) {
            Map<String, ColumnInference> complete = inference.inferences();
            NewTable created = requireNonNull(input.target().created());
            if (!created.isAlsoDesignedFrom(complete)
                    || !readingOptions(complete)
                            .equals(readingOptions(input.types().byColumn()))) {
                onCompleteTypes.accept(complete);
                throw ReplanReason.NEEDS_FULL_SCAN.exception();
            }
        } else if (row.layout() == Row.REJECTED && row.reject("").column() != null) {
            throw ReplanReason.NEEDS_FULL_SCAN.exception();
        }
        return row;
    }

    private static List<Map<Option, String>> readingOptions(Map<String, ColumnInference> types) {
        return types.values().stream().map(ColumnInference::options).toList();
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
