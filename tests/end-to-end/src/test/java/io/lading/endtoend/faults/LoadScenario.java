package io.lading.endtoend.faults;

import static io.lading.harness.IdValueTable.assertOnlyLedgerRemains;
import static io.lading.harness.IdValueTable.content;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.lading.Mode;
import io.lading.harness.LadingRunner.Result;
import io.lading.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** A seeded load with repeated keys and bad rows, and what applying its rows one at a time gives. */
final class LoadScenario {
    /** What the load finds. */
    enum Start {
        NEW,
        EMPTY,
        FILLED
    }

    /** A kind of load. */
    record Kind(Mode mode, Start start, boolean keyed, boolean shuffled, boolean atomic) {}

    static final int ROWS = 400;

    /** Every mode and strategy, the most telling first. */
    static final List<Kind> KINDS = List.of(
            new Kind(Mode.APPEND, Start.FILLED, false, false, false),
            new Kind(Mode.APPEND, Start.EMPTY, true, true, false),
            new Kind(Mode.UPSERT, Start.FILLED, true, true, false),
            new Kind(Mode.OVERWRITE, Start.FILLED, true, true, false),
            new Kind(Mode.APPEND, Start.NEW, false, false, false),
            new Kind(Mode.SYNC, Start.FILLED, true, false, false),
            new Kind(Mode.APPEND, Start.FILLED, false, true, true),
            new Kind(Mode.APPEND, Start.FILLED, true, true, false),
            new Kind(Mode.IGNORE, Start.FILLED, true, false, false),
            new Kind(Mode.REPLACE, Start.FILLED, true, true, false),
            new Kind(Mode.UPDATE, Start.FILLED, true, true, false),
            new Kind(Mode.DELETE, Start.FILLED, true, false, false),
            new Kind(Mode.UPSERT, Start.NEW, true, false, false),
            new Kind(Mode.OVERWRITE, Start.FILLED, false, false, false),
            new Kind(Mode.APPEND, Start.EMPTY, false, true, false),
            new Kind(Mode.SYNC, Start.FILLED, true, true, true));

    private static final Pattern LINE = Pattern.compile("\"line\":(\\d+)");
    private static final int BAD = -1;

    private final Kind kind;
    private final TestDatabase database;
    private final Random random;
    private final Path rejects;
    private final String input;
    private final Map<Integer, List<Integer>> model = new TreeMap<>();
    private final Map<Integer, String> rejectedByLine = new TreeMap<>();

    /** Sets the table up afresh. */
    LoadScenario(Kind kind, long seed, TestDatabase database, Path folder) throws IOException {
        this.kind = kind;
        this.database = database;
        random = new Random(seed);
        Path own = Files.createTempDirectory(folder, "round");
        rejects = own.resolve("rejects");
        createTable();
        input = Files.writeString(own.resolve("t.csv"), makeRows()).toString();
    }

    private void createTable() {
        List<String> statements = new ArrayList<>(List.of("DROP TABLE IF EXISTS t, _lading_ledger"));
        if (kind.start() != Start.NEW) {
            statements.add("CREATE TABLE t (id INT" + (kind.keyed() ? " PRIMARY KEY" : "") + ", v INT, KEY (v))");
        }
        if (kind.start() == Start.FILLED) {
            IntStream.range(0, ROWS / 2).forEach(row -> model.put(10 * row, new ArrayList<>(List.of(0))));
            statements.add(model.keySet().stream()
                    .map(id -> "(" + id + ", 0)")
                    .collect(joining(", ", "INSERT INTO t VALUES ", "")));
        }
        database.execute(statements.toArray(new String[0]));
    }

    private String makeRows() {
        // A snapshot with two rows for one key is refused.
        boolean isSnapshot = kind.mode() == Mode.OVERWRITE || kind.mode() == Mode.SYNC;
        IntStream drawn = random.ints(0, 5 * ROWS);
        List<Integer> keys =
                (isSnapshot ? drawn.distinct() : drawn).limit(ROWS).boxed().toList();
        keys = kind.shuffled() ? keys : keys.stream().sorted().toList();
        if (kind.mode() == Mode.OVERWRITE) {
            model.clear();
        } else if (kind.mode() == Mode.SYNC) {
            model.keySet().retainAll(keys);
        }
        StringBuilder text = new StringBuilder("id,v\n");
        int line = 1;
        for (int id : keys) {
            line++;
            int value = kind.mode() != Mode.DELETE && random.nextInt(50) == 0 ? BAD : line;
            String row = id + "," + (value == BAD ? "x" + line : value);
            text.append(row).append('\n');
            if (value == BAD || !apply(id, value)) {
                rejectedByLine.put(line, row);
            }
        }
        return text.toString();
    }

    /** False if the row is refused. */
    private boolean apply(int id, int value) {
        if (!kind.keyed()) {
            return model.computeIfAbsent(id, absent -> new ArrayList<>()).add(value);
        }
        switch (kind.mode()) {
            case APPEND -> {
                return model.putIfAbsent(id, List.of(value)) == null;
            }
            case IGNORE -> model.putIfAbsent(id, List.of(value));
            case UPDATE -> model.replace(id, List.of(value));
            case DELETE -> model.remove(id);
            case REPLACE, UPSERT, OVERWRITE, SYNC -> model.put(id, List.of(value));
        }
        return true;
    }

    String input() {
        return input;
    }

    String[] options(int chunkRows, int threads) {
        List<String> options = new ArrayList<>(
                List.of("--mode", kind.mode().word(), "--max-rejects", "all", "--rejects", rejects.toString()));
        options.addAll(List.of("--chunk-rows", "" + chunkRows, "--threads", "" + threads));
        options.addAll(kind.atomic() ? List.of("--atomic") : List.of());
        if (kind.start() == Start.NEW) {
            options.addAll(List.of("--type", "v=INT", "--index", "v"));
            options.addAll(kind.keyed() ? List.of("--key", "id") : List.of());
        }
        return options.toArray(new String[0]);
    }

    /** The table, the bill and the rejects are those of the whole load. */
    void assertFinishedBy(Result last, String story) throws IOException {
        String what = kind + ", " + story + ": " + last;
        assertThat(last.exit()).as(what).isZero();
        List<String> whole = new ArrayList<>();
        model.forEach((id, values) -> values.stream().sorted().forEach(value -> whole.add(id + "|" + value)));
        assertThat(content(database)).as(what).isEqualTo(whole);
        assertOnlyLedgerRemains(database);
        if (!last.text("status").equals("already_loaded")) {
            assertThat(last.number("read")).as(what).isEqualTo(ROWS);
            assertThat(last.counts().get(4)).as(what).isEqualTo(rejectedByLine.size());
        }
        if (!rejectedByLine.isEmpty()) {
            String reasons = Files.readString(rejects.resolve("_reasons.jsonl"));
            assertThat(LINE.matcher(reasons).results().map(line -> Integer.valueOf(line.group(1))))
                    .as(what)
                    .containsExactlyInAnyOrderElementsOf(rejectedByLine.keySet());
            assertThat(Files.readAllLines(rejects.resolve("t.csv")).stream().skip(1))
                    .as(what)
                    .containsExactlyInAnyOrderElementsOf(rejectedByLine.values());
        }
    }
}
