package io.lading.internal.row;

import static java.util.Objects.requireNonNull;

import io.lading.internal.job.ValueSettings;
import io.lading.internal.job.WorkerPool;
import io.lading.internal.mapping.ColumnSource;
import io.lading.internal.value.infer.ColumnInference;
import io.lading.spi.FieldType;
import io.lading.spi.RowBatch;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Finds out what every cell of each column looks like. Its batches may come from several threads. */
public final class TypeInference {
    private final ValueSettings settings;
    private final List<String> columns;
    /** The types on which all files that feed a column agree. */
    private final Map<String, FieldType> declared = new HashMap<>();

    private final Map<Thread, Map<String, ColumnInference>> byThread = new ConcurrentHashMap<>();

    public TypeInference(MappedInput input, ValueSettings settings) {
        this.settings = settings;
        columns = input.columns();
        Set<String> undeclared = new HashSet<>();
        for (int file = 0; file < input.sources().size(); file++) {
            for (ColumnSource feed : input.feeds().get(file)) {
                FieldType type = feed.kind() == ColumnSource.Kind.FIELD
                        ? input.sources().get(file).fieldType(feed.field())
                        : null;
                if (type == null || declared.merge(feed.column(), type, FieldType::with) == null) {
                    undeclared.add(feed.column());
                }
            }
        }
        declared.keySet().removeAll(undeclared);
    }

    /** Reads at least {@code rows} rows, or all. */
    public TypeInference read(MappedInput input, long rows, WorkerPool workers, StepProgress meter) {
        try (BatchPass<Integer> pass = new BatchPass<>(input.sources(), workers, (file, batch) -> {
            add(input, file, batch);
            return batch.rowCount();
        })) {
            long seen = 0;
            while (seen < rows) {
                Integer more = pass.next();
                if (more == null) {
                    break;
                }
                seen += more;
                meter.advance(pass.share(), seen);
            }
            pass.finishStarted();
        }
        return this;
    }

    /** Takes in what another surveyor saw of some of the columns. */
    public void absorb(Map<String, ColumnInference> other) {
        Map<String, ColumnInference> surveys = byThread.computeIfAbsent(Thread.currentThread(), thread -> blank());
        other.forEach((column, survey) -> requireNonNull(surveys.get(column)).merge(survey));
    }

    public void add(MappedInput input, int file, RowBatch batch) {
        Map<String, ColumnInference> surveys = byThread.computeIfAbsent(Thread.currentThread(), thread -> blank());
        for (ColumnSource feed : input.feeds().get(file)) {
            ColumnInference survey = requireNonNull(surveys.get(feed.column()));
            CellReader cells = input.cells(file, feed, "datetime");
            if (CellReader.isDeclaredJson(input, file, feed)) {
                cells.spellAsJson();
            }
            for (int row = 0; row < batch.rowCount(); row++) {
                if (batch.fault(row) == null) {
                    cells.moveTo(batch, row);
                    cells.addTo(survey);
                }
            }
        }
    }

    /** The surveys by column, in the input's order, once no batch is at work. */
    public Map<String, ColumnInference> surveys() {
        Map<String, ColumnInference> merged = blank();
        for (Map<String, ColumnInference> part : byThread.values()) {
            merged.forEach((column, survey) -> survey.merge(requireNonNull(part.get(column))));
        }
        ColumnInference.compare(merged.values());
        return merged;
    }

    private Map<String, ColumnInference> blank() {
        Map<String, ColumnInference> surveys = new LinkedHashMap<>();
        columns.forEach(column -> surveys.put(column, new ColumnInference(column, settings, declared.get(column))));
        return surveys;
    }
}
