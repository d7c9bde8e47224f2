package io.lading.internal.load.prepare;

import io.lading.Message;
import io.lading.Option;
import io.lading.RefusedException;
import io.lading.internal.job.Job;
import io.lading.internal.job.WriteSettings.Risk;
import io.lading.internal.mapping.ColumnSource;
import io.lading.internal.mapping.FieldMapping;
import io.lading.spi.RowReader;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Refuses files that have no field in common, which in one table would only pad each other with NULLs. */
final class UnrelatedFilesCheck {
    private UnrelatedFilesCheck() {}

    static void run(Job job, List<RowReader> sources, FieldMapping mapping) {
        if (job.writing().allowed().contains(Risk.UNRELATED_FILES)
                || !job.columns().only().isEmpty()) {
            return;
        }
        Map<Set<String>, String> fileByColumns = new LinkedHashMap<>();
        for (int file = 0; file < sources.size(); file++) {
            Set<String> columns = mapping.columnSources(file).stream()
                    .filter(columnSource -> columnSource.kind() == ColumnSource.Kind.FIELD)
                    .map(ColumnSource::column)
                    .collect(Collectors.toSet());
            if (columns.isEmpty() || fileByColumns.containsKey(columns)) {
                continue;
            }
            String name = sources.get(file).part().name();
            fileByColumns.forEach((others, other) -> {
                if (Collections.disjoint(columns, others)) {
                    throw new RefusedException(Message.of(
                            other,
                            " and ",
                            name,
                            " have no field in common. Give each file a table of its own with ",
                            Option.TABLE_PER_FILE,
                            " in place of ",
                            Option.TABLE,
                            ", or, if they do belong in one table, add ",
                            Option.ALLOW.with("unrelated-files"),
                            "."));
                }
            });
            fileByColumns.put(columns, name);
        }
    }
}
