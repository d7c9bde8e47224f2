package io.lading.internal.spread;

import static java.util.Objects.requireNonNull;

import io.lading.internal.input.Operation;
import io.lading.internal.input.RowSource;
import io.lading.internal.job.ValueSettings;
import io.lading.internal.row.Demands;
import io.lading.internal.row.Encoding;
import io.lading.internal.row.RowEncoder;
import io.lading.internal.row.Shape;
import io.lading.internal.row.Shapes;
import io.lading.internal.server.Column;
import io.lading.internal.server.Queries;
import io.lading.internal.value.Codecs;
import io.lading.internal.value.ColumnCodec;
import io.lading.internal.value.ColumnSurvey;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * An {@link Encoding} that can travel.
 *
 * @param fed the columns that the input feeds, in the order that every row has them in
 * @param coded the columns that have a codec
 */
record Recipe(
        Orders orders,
        Feeding feeding,
        List<String> fed,
        List<Column> coded,
        Map<String, ColumnSurvey> surveys,
        Answers answers,
        List<String> sortKey,
        Demands demands)
        implements Serializable {

    static Recipe of(Orders orders, Encoding encoding, Map<String, ColumnSurvey> surveys, Queries server) {
        Recipe recipe = new Recipe(
                orders,
                Feeding.of(encoding.input()),
                encoding.input().columns(),
                encoding.codecs().values().stream().map(ColumnCodec::column).toList(),
                surveys,
                new Answers(server),
                List.copyOf(encoding.sortKey()),
                encoding.demands());
        // Making them here fills in the answers.
        recipe.codecs();
        return recipe;
    }

    RowEncoder encoder(int file, RowSource source, Shapes shapes) {
        Encoding encoding =
                new Encoding(feeding.input(file, source, file + 1), codecs(), shapes, demands).sortedBy(sortKey);
        return new RowEncoder(encoding, fed, file, null);
    }

    /** Just that of rows with a value for every column that is fed, under the number that each share gave it. */
    Shapes fullShape() {
        Map<String, ColumnCodec> codecs = codecs();
        Shapes shapes = new Shapes();
        shapes.numberOf(new Shape(
                Operation.WRITE,
                fed.stream().map(column -> requireNonNull(codecs.get(column))).toList()));
        return shapes;
    }

    private Map<String, ColumnCodec> codecs() {
        ValueSettings values = orders.job().values();
        Map<String, ColumnSurvey> whole = new HashMap<>();
        surveys.forEach((column, seen) -> whole.computeIfAbsent(column, name -> new ColumnSurvey(name, values))
                .merge(seen));
        ColumnSurvey.compare(whole.values());
        Codecs maker = new Codecs(answers, values);
        return coded.stream()
                .collect(Collectors.toMap(Column::name, column -> maker.of(column, whole.get(column.name()))));
    }
}
