package io.lading.connect.cluster;

import io.lading.testkit.TestDatabase;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Seeded random inserts, updates, deletes and key changes, on a table with a column of every type. */
final class Workload {
    private static final int KEYS = 300;
    private static final List<String> PIECES =
            List.of("a", "Z", "0", " ", "\t", "\n", "\\", "\\N", "'", "\"", ",", "\0", "é", "東", "😀", "NULL");

    /** @param value makes a literal */
    private record Column(String name, String type, Supplier<String> value) {}

    private final Random random;
    private final List<Column> columns = new ArrayList<>();

    Workload(long seed) {
        random = new Random(seed);
        List<String> integers = List.of("TINYINT", "SMALLINT", "MEDIUMINT", "INT", "BIGINT");
        for (int index = 0; index < integers.size(); index++) {
            int bits = index == 4 ? 64 : 8 * (index + 1);
            add(
                    integers.get(index),
                    () -> unsigned(bits).subtract(BigInteger.TWO.pow(bits - 1)).toString());
            add(integers.get(index) + " UNSIGNED", () -> unsigned(bits).toString());
        }
        add("BOOLEAN", () -> String.valueOf(random.nextBoolean()));
        add("DECIMAL(9,2)", () -> decimal(29, 2));
        add("DECIMAL(65,30)", () -> decimal(215, 30));
        add("FLOAT", () -> Double.toString((float) (random.nextGaussian() * Math.pow(10, random.nextInt(-20, 20)))));
        add("DOUBLE", () -> Double.toString(random.nextGaussian() * Math.pow(10, random.nextInt(-300, 300))));
        for (int bits : new int[] {1, 13, 64}) {
            add("BIT(" + bits + ")", () -> "b'" + unsigned(bits).toString(2) + "'");
        }
        add("YEAR", () -> String.valueOf(random.nextInt(1901, 2156)));
        add("DATE", () -> "'" + day(1000, 9999) + "'");
        add("TIME", () -> "'" + time(24, 0) + "'");
        add("TIME(6)", () -> "'" + (random.nextBoolean() ? "-" : "") + time(838, 6) + "'");
        for (int digits : new int[] {0, 3, 6}) {
            add("DATETIME(" + digits + ")", () -> "'" + day(1000, 9999) + " " + time(24, digits) + "'");
            add("TIMESTAMP(" + digits + ") NULL", () -> "'" + day(1971, 2037) + " " + time(24, digits) + "'");
        }
        add("VARCHAR(40) DEFAULT 'a default'", this::text);
        for (String type : List.of("CHAR(30)", "TINYTEXT", "TEXT", "MEDIUMTEXT", "LONGTEXT")) {
            add(type, this::text);
        }
        for (String type : List.of("BINARY(12)", "VARBINARY(12)", "TINYBLOB", "BLOB", "MEDIUMBLOB", "LONGBLOB")) {
            add(type, this::bytes);
        }
        add("ENUM('2','1','x y')", () -> String.valueOf(random.nextInt(1, 4)));
        add("SET('a','b','c')", () -> String.valueOf(random.nextInt(8)));
        add("JSON", () -> "JSON_OBJECT('n', " + decimal(100, 5) + ", 't', " + text() + ")");
        // The binary log drops a last byte of zero, and Debezium then puts it in front.
        add(
                "UUID",
                () -> "'" + new UUID(random.nextLong() & ~0xf000L | 0x4000, random.nextLong() >>> 2 | 1L << 63 | 1)
                        + "'");
        addShapes();
    }

    private void addShapes() {
        addShape("GEOMETRY", () -> "POINT(" + point() + ")");
        addShape("POINT", () -> "POINT(" + point() + ")");
        addShape("LINESTRING", () -> "LINESTRING(" + point() + "," + point() + ")");
        addShape("POLYGON", () -> "POLYGON((0 0," + point() + "," + point() + ",0 0))");
        addShape("MULTIPOINT", () -> "MULTIPOINT(" + point() + "," + point() + ")");
        addShape("MULTILINESTRING", () -> "MULTILINESTRING((" + point() + "," + point() + "))");
        addShape("MULTIPOLYGON", () -> "MULTIPOLYGON(((0 0," + point() + "," + point() + ",0 0)))");
        addShape("GEOMETRYCOLLECTION", () -> "GEOMETRYCOLLECTION(POINT(" + point() + "))");
    }

    private void addShape(String type, Supplier<String> text) {
        add(type, () -> "ST_GeomFromText('" + text.get() + "', " + (random.nextBoolean() ? 0 : 3857) + ")");
    }

    private void add(String type, Supplier<String> value) {
        String name = type.toLowerCase(Locale.ROOT).replaceAll("\\W.*", "") + "_" + columns.size();
        columns.add(new Column(name, type, value));
    }

    String createTable(String name) {
        return "CREATE TABLE " + name + " (id INT PRIMARY KEY, "
                + columns.stream()
                        .map(column -> column.name() + " " + column.type())
                        .collect(Collectors.joining(", "))
                + ")";
    }

    /** Every value with its column's name, in a form that hides no difference. */
    String selectAll(String table) {
        return "SELECT id, "
                + columns.stream()
                        .map(column -> "CONCAT('" + column.name() + "=', HEX(CAST("
                                + (column.type().equals("FLOAT") ? column.name() + " + 0e0" : column.name())
                                + " AS BINARY)))")
                        .collect(Collectors.joining(", "))
                + " FROM " + table + " ORDER BY id";
    }

    void run(TestDatabase database, String table, int statements) {
        List<String> sql = new ArrayList<>();
        for (int count = 0; count < statements; count++) {
            int id = random.nextInt(KEYS);
            sql.add(
                    switch (random.nextInt(10)) {
                        case 0 -> "DELETE FROM " + table + " WHERE id = " + id;
                        case 1 -> "UPDATE IGNORE " + table + " SET id = " + random.nextInt(KEYS) + " WHERE id = " + id;
                        case 2, 3, 4 ->
                            "UPDATE " + table + " SET " + assignment() + " WHERE id BETWEEN " + id + " AND " + (id + 3);
                        default ->
                            "REPLACE INTO " + table + " VALUES (" + id + ", "
                                    + columns.stream().map(this::literal).collect(Collectors.joining(", ")) + ")";
                    });
        }
        database.execute(sql.toArray(String[]::new));
    }

    private String assignment() {
        Column column = columns.get(random.nextInt(columns.size()));
        return column.name() + " = " + literal(column);
    }

    private String literal(Column column) {
        return random.nextInt(8) == 0 ? "NULL" : column.value().get();
    }

    private BigInteger unsigned(int bits) {
        return switch (random.nextInt(6)) {
            case 0 -> BigInteger.ZERO;
            case 1 -> BigInteger.TWO.pow(bits).subtract(BigInteger.ONE);
            default -> new BigInteger(bits, random);
        };
    }

    private String decimal(int bits, int scale) {
        return (random.nextBoolean() ? "-" : "") + new BigDecimal(unsigned(bits), scale).toPlainString();
    }

    private LocalDate day(int firstYear, int lastYear) {
        return LocalDate.ofYearDay(random.nextInt(firstYear, lastYear + 1), random.nextInt(1, 366));
    }

    private String time(int hours, int digits) {
        String whole = String.format(
                Locale.ROOT, "%02d:%02d:%02d", random.nextInt(hours), random.nextInt(60), random.nextInt(60));
        return digits == 0
                ? whole
                : whole + "."
                        + String.valueOf(random.nextInt(1_000_000, 2_000_000)).substring(1, digits + 1);
    }

    private String text() {
        StringBuilder text = new StringBuilder();
        for (int count = random.nextInt(7); count > 0; count--) {
            text.append(PIECES.get(random.nextInt(PIECES.size())));
        }
        return "'" + text.toString().replace("\\", "\\\\").replace("'", "''").replace("\0", "\\0") + "'";
    }

    private String bytes() {
        byte[] bytes = new byte[random.nextInt(13)];
        random.nextBytes(bytes);
        return "X'" + HexFormat.of().formatHex(bytes) + "'";
    }

    private String point() {
        return random.nextDouble(-80, 80) + " " + random.nextDouble(-80, 80);
    }
}
