package io.lading.internal.verify;

import static io.lading.internal.server.Sql.quote;

import io.lading.internal.row.Row;
import io.lading.internal.row.RowLayout;
import io.lading.internal.row.RowLayouts;
import io.lading.internal.server.ColumnType;
import io.lading.internal.server.Sql;
import io.lading.internal.value.UnreadableText;
import java.util.ArrayList;
import java.util.List;

/** Gathers rows' keys for the condition that a row of {@code t} has one of them. Here NULL equals NULL. */
final class KeyList {
    private final List<String> key;
    private final List<String> columns;
    private final RowLayouts shapes;
    private final List<String> whole = new ArrayList<>();
    private final List<String> singly = new ArrayList<>();
    private long characters;
    private boolean meetsOverlap;

    KeyList(List<String> key, RowLayouts shapes) {
        this.key = key;
        this.shapes = shapes;
        columns = key.stream().map(name -> "t." + quote(name)).toList();
    }

    void add(Row row) {
        RowLayout shape = shapes.get(row.shape());
        List<String> literals = new ArrayList<>();
        List<String> conditions = new ArrayList<>();
        boolean listable = true;
        for (int index : shape.indexesOf(key)) {
            String text = row.text(index);
            ColumnType type = shape.codecs().get(index).column().type();
            // In a list of tuples, MariaDB does not convert a text to its column's character set.
            literals.add(
                    text != null && type.collation() != null
                            ? CollationKeys.inCollation(text, type)
                            : shape.literal(index, text));
            String column = columns.get(conditions.size());
            String unreadable = text == null ? null : UnreadableText.hex(text, type);
            conditions.add(
                    unreadable != null
                            ? "HEX(" + column + ") = " + Sql.literal(unreadable)
                            : column + (text == null ? " IS " : " = ") + literals.get(conditions.size()));
            listable &= text != null && unreadable == null && !comparesRounded(type);
            meetsOverlap |=
                    text != null && shape.codecs().get(index).serverZone().isInOverlap(text);
        }
        String entry = listable ? tuple(literals) : String.join(" AND ", conditions);
        characters += entry.length() + " OR ".length();
        (listable ? whole : singly).add(entry);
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
