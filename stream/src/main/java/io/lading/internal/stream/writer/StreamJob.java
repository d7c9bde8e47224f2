package io.lading.internal.stream.writer;

import io.lading.Mode;
import io.lading.internal.job.ColumnSettings;
import io.lading.internal.job.ServerAddress;
import io.lading.internal.job.Tuning;
import io.lading.internal.job.ValueSettings;
import io.lading.internal.value.ColumnCodec;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * Everything that describes one stream, apart from where its events come from.
 *
 * @param name tells its offsets from those of other streams into the database
 * @param mode what a write does: {@code UPSERT}, {@code UPDATE} or {@code APPEND}
 * @param tuning of these, the stream heeds threads, chunk size, memory, rate and replicas
 */
public record StreamJob(
        String name,
        ServerAddress target,
        Mode mode,
        FieldConversion conversion,
        Set<Feature> features,
        Tolerance tolerance,
        Tuning tuning) {
    /**
     * How fields become the values of columns.
     *
     * @param columns of these, the stream heeds the key, mapped, excluded and only fields, types, indexes and comments
     * @param codecWrapper wraps each column's codec, for cells whose meaning depends on the column's type
     */
    public record FieldConversion(
            ColumnSettings columns, ValueSettings values, UnaryOperator<ColumnCodec> codecWrapper) {}

    /** What a stream does only if it is told to. */
    public enum Feature {
        /** Creates a missing table. */
        CREATE_TABLES,
        /** Adds and widens columns as the events need. */
        EVOLVE_TABLES,
        /** Sets the nullable columns that a write leaves out to NULL. */
        MISSING_IS_NULL
    }

    /**
     * What does not stop the stream.
     *
     * @param maxRejects how many bad events this run may skip
     * @param allowed risks that the user says are meant
     */
    public record Tolerance(long maxRejects, Set<StreamRisk> allowed) {}

    public ColumnSettings columns() {
        return conversion.columns();
    }

    public ValueSettings values() {
        return conversion.values();
    }

    public boolean has(Feature feature) {
        return features.contains(feature);
    }

    public long maxRejects() {
        return tolerance.maxRejects();
    }

    public boolean allows(StreamRisk risk) {
        return tolerance.allowed().contains(risk);
    }
}
