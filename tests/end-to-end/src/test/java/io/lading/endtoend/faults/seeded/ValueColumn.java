package io.lading.endtoend.faults.seeded;

import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;

/** A column that a generated table may have. Its values are written just as the server prints them. */
enum ValueColumn {
    BIG("BIGINT", random -> Long.toString(random.anyLong())),
    NAME("VARCHAR(40)", random -> text(random, 10)),
    NOTE("TEXT", random -> text(random, random.oneIn(100) ? 2000 : 20)),
    PRICE(
            "DECIMAL(12,2)",
            random -> BigDecimal.valueOf(random.between(-99_999, 99_999_999), 2).toPlainString()),
    BORN("DATE", ValueColumn::date),
    SEEN("DATETIME(6)", random -> date(random) + " 23:59:59." + random.between(100_000, 999_999)),
    // No time zone changes its clocks at noon.
    STAMP("TIMESTAMP", random -> date(random) + " 12:" + random.between(10, 59) + ":00"),
    RATIO("DOUBLE", random -> random.between(1, 9999) + random.pick(".5", ".25", ".0625")),
    GRADE("ENUM('low','mid','high')", random -> random.pick("low", "mid", "high"));

    private final String type;
    private final Function<SeededRandom, String> values;

    ValueColumn(String type, Function<SeededRandom, String> values) {
        this.type = type;
        this.values = values;
    }

    String columnName() {
        return name().toLowerCase(Locale.ROOT);
    }

    String type() {
        return type;
    }

    /** Null stands for NULL. */
    String value(SeededRandom random) {
        return random.oneIn(10) ? null : values.apply(random);
    }

    /** A table with any other column is not loaded by the bulk protocol. */
    boolean suitsBulkProtocol() {
        return this != RATIO && this != GRADE;
    }

    private static String date(SeededRandom random) {
        return LocalDate.ofEpochDay(random.between(400, 24_000)).toString();
    }

    private static String text(SeededRandom random, int maxParts) {
        return Stream.generate(() -> random.pick("oak", "elm", " ", "é", "🚢", ",", "\"", "'", "\\", "\t", "\n"))
                .limit(random.between(0, maxParts))
                .collect(joining("", "<", ">"));
    }
}
