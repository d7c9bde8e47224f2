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
 * @param name tells its positions from those of other streams into the database
 * @param mode what a write does: {@code UPSERT}, {@code UPDATE} or {@code APPEND}
 * @param columns of these, the stream heeds the key, mapped, excluded and only fields, types, indexes and comments
 * @param reading wraps each column's codec, for cells whose meaning depends on the column's type
 * @param missingIsNull whether a write sets the nullable columns that it leaves out to NULL
 * @param create whether a missing table is created
 * @param evolve whether columns are added and widened as the events need
 * @param maxRejects how many bad events this run may skip
 * @param allowed risks that the user says are meant
 * @param tuning of these, the stream heeds threads, chunk size, memory, rate and replicas
 */
public record StreamJob(
        String name,
        ServerAddress target,
        Mode mode,
        ColumnSettings columns,
        ValueSettings values,
        UnaryOperator<ColumnCodec> reading,
        boolean missingIsNull,
        boolean create,
        boolean evolve,
        long maxRejects,
        Set<StreamRisk> allowed,
        Tuning tuning) {
    public boolean allows(StreamRisk risk) {
        return allowed.contains(risk);
    }
}
