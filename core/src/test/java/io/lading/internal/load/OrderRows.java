package io.lading.internal.load;

import static java.util.stream.Collectors.joining;

import io.lading.harness.LadingRunner;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Seeded rows of a few types, with the text that a file and a table have for them. */
final class OrderRows {
    static final String COLUMNS =
            "(id BIGINT NOT NULL PRIMARY KEY, customer INT NOT NULL, note VARCHAR(60), amount DECIMAL(9,2)";
    static final String HEADER = "id,customer,note,amount\n";
    static final String QUERY = "SELECT id, customer, note, amount FROM t ORDER BY id";

    private static final List<String> NOTES =
            List.of("plain", "two\nlines", "say \"hi\"", "a,b", "tab\there", "C:\\new", "東京 ☕", "it's", "\\N?");

    private final List<Integer> ids;

    OrderRows(int first, int count, boolean shuffled) {
        ids = IntStream.range(first, first + count).boxed().collect(Collectors.toCollection(ArrayList::new));
        if (shuffled) {
            Collections.shuffle(ids, new Random(count));
        }
    }

    String csv() {
        return HEADER + ids.stream().map(OrderRows::line).collect(joining());
    }

    static String line(int id) {
        return id + "," + customer(id) + ",\"" + note(id).replace("\"", "\"\"") + "\"," + amount(id) + "\n";
    }

    /** As {@link LadingRunner#rows} gives them for {@link #QUERY}. */
    List<String> rows() {
        return ids.stream()
                .sorted()
                .map(id -> id + "|" + customer(id) + "|" + note(id) + "|" + amount(id))
                .toList();
    }

    private static int customer(int id) {
        return id * 7919 % 1009;
    }

    private static String note(int id) {
        return NOTES.get(id % NOTES.size());
    }

    private static BigDecimal amount(int id) {
        return BigDecimal.valueOf(id * 37L, 2);
    }
}
