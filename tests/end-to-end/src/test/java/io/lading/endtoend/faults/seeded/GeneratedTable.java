package io.lading.endtoend.faults.seeded;

import static java.util.stream.Collectors.joining;

import io.lading.harness.LadingRunner;
import io.lading.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The shape of table {@code t}. A row is a list of texts: its {@code id}, a number {@code n} that no other row has, and
 * its other values.
 */
record GeneratedTable(Key key, boolean textIds, Index indexOnN, List<ValueColumn> values) {
    /** What {@code id} is to the table. */
    enum Key {
        PRIMARY,
        /** The key that the command names, with no index. */
        UNINDEXED,
        NONE,
        /** No key, beside a primary key that the server assigns. */
        AUTO_INCREMENT;

        boolean matchesRows() {
            return this == PRIMARY || this == UNINDEXED;
        }
    }

    enum Index {
        NONE,
        PLAIN,
        UNIQUE,
        /** Two foreign keys, one of them with no name, and the index that the server makes for them. */
        FOREIGN_KEYS
    }

    /** With up to four of the candidate columns. */
    static GeneratedTable choose(SeededRandom random, Key key, Index indexOnN, List<ValueColumn> candidates) {
        int count = random.between(0, Math.min(4, candidates.size()));
        return new GeneratedTable(
                key, random.oneIn(3), indexOnN, random.shuffled(candidates).subList(0, count));
    }

    List<String> names() {
        return Stream.concat(Stream.of("id", "n"), values.stream().map(ValueColumn::columnName))
                .toList();
    }

    List<String> types() {
        return Stream.concat(
                        Stream.of(textIds ? "VARCHAR(12)" : "INT", "INT"),
                        values.stream().map(ValueColumn::type))
                .toList();
    }

    String id(int number) {
        return textIds ? "k%07d".formatted(number) : Integer.toString(number);
    }

    List<String> row(SeededRandom random, String id, int n) {
        List<String> row = new ArrayList<>(List.of(id, Integer.toString(n)));
        values.forEach(column -> row.add(column.value(random)));
        return row;
    }

    void create(TestDatabase database, List<List<String>> rows) {
        List<String> parts = new ArrayList<>();
        for (int column = 0; column < names().size(); column++) {
            parts.add(names().get(column) + " " + types().get(column) + (column == 0 ? " NOT NULL" : " NULL"));
        }
        if (key == Key.PRIMARY) {
            parts.add("PRIMARY KEY (id)");
        } else if (key == Key.AUTO_INCREMENT) {
            parts.add("assigned BIGINT AUTO_INCREMENT PRIMARY KEY");
        }
        if (indexOnN == Index.FOREIGN_KEYS) {
            createParent(database);
            parts.add("FOREIGN KEY (n) REFERENCES parent (n)");
            parts.add("CONSTRAINT named FOREIGN KEY (n) REFERENCES parent (n) ON DELETE SET NULL");
        } else if (indexOnN != Index.NONE) {
            parts.add(indexOnN == Index.UNIQUE ? "UNIQUE KEY (n)" : "KEY (n)");
        }
        database.execute("CREATE TABLE t (" + String.join(", ", parts) + ")");
        if (!rows.isEmpty()) {
            insert(database, rows);
        }
    }

    /** It has every {@code n} that a load's row, or a row of the table before it, can have. */
    private static void createParent(TestDatabase database) {
        database.execute(
                "CREATE TABLE parent (n INT PRIMARY KEY)",
                IntStream.range(-LoadSettings.MANY_ROWS, LoadSettings.MANY_ROWS)
                        .mapToObj(n -> "(" + n + ")")
                        .collect(joining(", ", "INSERT INTO parent VALUES ", "")));
    }

    /** Every row as {@link #asText} gives it; none while the table is missing. */
    List<String> read(TestDatabase database) {
        if (!LadingRunner.rows(database, "SHOW TABLES").contains("t")) {
            return List.of();
        }
        return asText(database.rows(names().stream()
                .map(name -> "CAST(" + name + " AS CHAR)")
                .collect(joining(", ", "SELECT ", " FROM t"))));
    }

    static List<String> asText(List<List<String>> rows) {
        return rows.stream().map(String::valueOf).sorted().toList();
    }

    private void insert(TestDatabase database, List<List<String>> rows) {
        String tuple = "(" + String.join(", ", Collections.nCopies(names().size(), "?")) + ")";
        String sql = "INSERT INTO t (" + String.join(", ", names()) + ") VALUES "
                + String.join(", ", Collections.nCopies(rows.size(), tuple));
        try (Connection connection = database.connect();
                PreparedStatement insert = connection.prepareStatement(sql)) {
            int parameter = 0;
            for (List<String> row : rows) {
                for (String value : row) {
                    insert.setString(++parameter, value);
                }
            }
            insert.execute();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
