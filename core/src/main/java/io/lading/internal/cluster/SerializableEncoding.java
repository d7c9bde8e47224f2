package io.lading.internal.cluster;

import static java.util.Objects.requireNonNull;

import io.lading.internal.job.ValueSettings;
import io.lading.internal.row.RowConstraints;
import io.lading.internal.row.RowEncoder;
import io.lading.internal.row.RowEncoding;
import io.lading.internal.row.RowLayout;
import io.lading.internal.row.RowLayouts;
import io.lading.internal.server.Column;
import io.lading.internal.server.Queries;
import io.lading.internal.value.ColumnCodec;
import io.lading.internal.value.codec.Codecs;
import io.lading.internal.value.infer.ColumnInference;
import io.lading.spi.Operation;
import io.lading.spi.RowReader;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * An {@link RowEncoding} that can travel.
 *
 * @param fed the columns that the input feeds, in the order that every row has them in
 * @param coded the columns that have a codec
 */
record SerializableEncoding(
        SerializableOptions orders,
        SerializableMapping feeding,
        List<String> fed,
        List<Column> coded,
        Map<String, ColumnInference> surveys,
        CachedServerFacts answers,
        List<String> sortKey,
        RowConstraints demands)
        implements Serializable {

    static SerializableEncoding of(
            SerializableOptions orders, RowEncoding encoding, Map<String, ColumnInference> surveys, Queries server) {
        SerializableEncoding recipe = new SerializableEncoding(
                orders,
                SerializableMapping.of(encoding.input()),
                encoding.input().columns(),
                encoding.codecs().values().stream().map(ColumnCodec::column).toList(),
                surveys,
                new CachedServerFacts(server),
                List.copyOf(encoding.sortKey()),
                encoding.demands());
        // Making them here fills in the answers.
        recipe.codecs();
        return recipe;
    }

    RowEncoder encoder(int file, RowReader source, RowLayouts shapes) {
        RowEncoding encoding = RowEncoding.of(feeding.input(file, source, file + 1), codecs(), shapes, demands)
                .sortedBy(sortKey);
        return new RowEncoder(encoding, fed, file, null);
    }

    /** Just that of rows with a value for every column that is fed, under the number that each share gave it. */
    RowLayouts fullShape() {
        Map<String, ColumnCodec> codecs = codecs();
        RowLayouts shapes = new RowLayouts();
        shapes.numberOf(new RowLayout(
                Operation.WRITE,
                fed.stream().map(column -> requireNonNull(codecs.get(column))).toList()));
        return shapes;
    }

    private Map<String, ColumnCodec> codecs() {
        ValueSettings values = orders.job().values();
        Map<String, ColumnInference> whole = new HashMap<>();
        surveys.forEach((column, seen) -> whole.computeIfAbsent(column, name -> new ColumnInference(name, values))
                .merge(seen));
        ColumnInference.compare(whole.values());
        Codecs maker = new Codecs(answers, values);
        return coded.stream()
                .collect(Collectors.toMap(Column::name, column -> maker.of(column, whole.get(column.name()))));
    }
}
