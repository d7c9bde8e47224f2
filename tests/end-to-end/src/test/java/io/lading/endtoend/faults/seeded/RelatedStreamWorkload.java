package io.lading.endtoend.faults.seeded;

import static org.assertj.core.api.Assertions.assertThat;

import io.lading.endtoend.faults.seeded.GeneratedTable.Index;
import io.lading.endtoend.faults.seeded.GeneratedTable.Key;
import io.lading.harness.EventJson;
import io.lading.harness.LadingRunner.Result;
import io.lading.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * {@code lading stream} into a parent and two children. The snapshot brings children first, and each parent's delete
 * comes before those in {@code held}. The rows of {@code t} go by a cascade that no event tells of.
 */
final class RelatedStreamWorkload implements FaultWorkload {
    private static final String FILE = "changes.jsonl";

    private final GeneratedTable table = new GeneratedTable(Key.PRIMARY, false, Index.PLAIN, List.of());
    private final Map<Integer, Integer> parentByChild = new HashMap<>();
    private final List<String> lines = new ArrayList<>();

    RelatedStreamWorkload(SeededRandom random) {
        int parents = random.between(50, 400);
        List<Integer> alive =
                new ArrayList<>(IntStream.range(0, parents).boxed().toList());
        alive.forEach(parent -> add("insert", "held", parent, parent));
        for (int child = 0; child < 2 * parents; child++) {
            writeChild(child, random.pick(alive));
        }
        alive.forEach(parent -> add("insert", "parent", parent, 0));
        List<Integer> deleted = new ArrayList<>();
        for (int step = 0; step < 3 * parents; step++) {
            if (random.oneIn(10) && alive.size() > 1) {
                Integer parent = alive.remove(random.between(0, alive.size() - 1));
                parentByChild.values().removeIf(parent::equals);
                add("delete", "parent", parent, 0);
                deleted.add(parent);
            } else if (random.oneIn(4)) {
                alive.add(parents + step);
                add("insert", "parent", parents + step, 0);
            } else {
                writeChild(random.between(0, 4 * parents), random.pick(alive));
            }
        }
        deleted.forEach(parent -> add("delete", "held", parent, parent));
    }

    private void writeChild(int child, int parent) {
        add(parentByChild.put(child, parent) == null ? "insert" : "update", "t", child, parent);
    }

    private void add(String type, String name, int id, int parent) {
        lines.add(EventJson.json("{`database`:`depot`,`table`:`%s`,`type`:`%s`,`ts`:1,`data`:{`id`:%d,`n`:%d}}")
                .formatted(name, type, id, parent));
    }

    @Override
    public List<String> readRows(TestDatabase database) {
        return table.read(database);
    }

    @Override
    public void setUp(TestDatabase database, Path folder) throws IOException {
        database.execute(
                "CREATE TABLE parent (id INT PRIMARY KEY, n INT)",
                "CREATE TABLE held (id INT PRIMARY KEY, n INT, FOREIGN KEY (n) REFERENCES parent (id))",
                "CREATE TABLE t (id INT PRIMARY KEY, n INT, FOREIGN KEY (n) REFERENCES parent (id) ON DELETE CASCADE)");
        Files.write(folder.resolve(FILE), lines);
    }

    @Override
    public List<String> command(Path folder, SeededRandom tuning) {
        return List.of(
                "stream",
                folder.resolve(FILE).toString(),
                "--format",
                "maxwell",
                "--chunk-rows",
                "" + lines.size() / tuning.between(4, 12));
    }

    @Override
    public List<String> expectedRows() {
        return GeneratedTable.asText(parentByChild.entrySet().stream()
                .map(row -> List.of(row.getKey().toString(), row.getValue().toString()))
                .toList());
    }

    @Override
    public void checkRowsAfterStop(List<String> rows) {
        // Orphans are allowed until the stream ends.
    }

    @Override
    public List<String> features(Result result) {
        return List.of("stream", "related stream");
    }

    @Override
    public void checkBill(Result result, History history) {
        long read = result.counts().stream().mapToLong(Long::longValue).sum();
        assertThat(read).as("events in the bill").isBetween(history.isFirstRun() ? lines.size() : 0L, (long)
                lines.size());
        assertThat(result.number("rejected")).as("rejects in the bill").isZero();
    }

    @Override
    public void checkRejects(RejectsFolderReader rejects) throws IOException {
        assertThat(rejects.places()).isEmpty();
    }

    @Override
    public String toString() {
        return "Related stream of " + lines.size() + " events";
    }
}
