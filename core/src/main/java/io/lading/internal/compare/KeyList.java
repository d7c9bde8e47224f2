package io.lading.internal.compare;

import static io.lading.internal.server.Sql.quote;
import static java.util.stream.Collectors.joining;

import io.lading.internal.row.Row;
import io.lading.internal.row.Shape;
import io.lading.internal.row.Shapes;
import io.lading.internal.server.ColumnType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Gathers rows' keys for the condition that a row of {@code t} has one of them. Here NULL equals NULL. */
final class KeyList {
    private final List<String> key;
    private final List<String> columns;
    private final Shapes shapes;
    private final List<String> whole = new ArrayList<>();
    private final List<String> singly = new ArrayList<>();
    private long characters;
    private boolean meetsOverlap;

    KeyList(List<String> key, Shapes shapes) {
        this.key = key;
        this.shapes = shapes;
        columns = key.stream().map(name -> "t." + quote(name)).toList();
    }

    void add(Row row) {
        Shape shape = shapes.get(row.shape());
        List<String> literals = new ArrayList<>();
        boolean listable = true;
        for (int index : shape.indexesOf(key)) {
            String text = row.text(index);
            ColumnType type = shape.codecs().get(index).column().type();
            // In a list of tuples, MariaDB does not convert a text to its column's character set.
            literals.add(
                    text != null && type.collation() != null
                            ? Weights.inCollation(text, type)
                            : shape.literal(index, text));
            listable &= text != null && !comparesRounded(type);
            meetsOverlap |=
                    text != null && shape.codecs().get(index).serverZone().isInOverlap(text);
        }
        characters += tuple(literals).length() + (listable ? 0 : tuple(columns).length() + 8L * key.size());
        if (listable) {
            whole.add(tuple(literals));
        } else {
            singly.add(IntStream.range(0, key.size())
                    .mapToObj(part -> columns.get(part)
                            + (literals.get(part).equals("NULL") ? " IS " : " = ")
                            + literals.get(part))
                    .collect(joining(" AND ")));
        }
    }

    /** FLOAT(7,2) equals 1.01, but on MariaDB is not IN (1.01, 1.02). */
    private static boolean comparesRounded(ColumnType type) {
        return (type.name().equals("float") || type.name().equals("double")) && type.size() > 0;
    }

    /** About how long the condition is. */
    long characters() {
        return characters;
    }

    /** Whether a key has a TIMESTAMP whose local time comes twice. */
    boolean meetsOverlap() {
        return meetsOverlap;
    }

    int size() {
        return whole.size() + singly.size();
    }

    /** Also empties the list. */
    String takeCondition() {
        List<String> alternatives = new ArrayList<>(singly);
        if (!whole.isEmpty()) {
            alternatives.add(tuple(columns) + " IN " + tuple(whole));
        }
        meetsOverlap = false;
        characters = 0;
        whole.clear();
        singly.clear();
        return "(" + String.join(" OR ", alternatives) + ")";
    }

    private static String tuple(List<String> parts) {
        return "(" + String.join(", ", parts) + ")";
    }
}
