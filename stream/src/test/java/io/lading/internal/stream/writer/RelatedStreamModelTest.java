package io.lading.internal.stream.writer;

import static io.lading.internal.stream.writer.TestStream.delete;
import static io.lading.internal.stream.writer.TestStream.throughOutages;
import static io.lading.internal.stream.writer.TestStream.write;
import static org.assertj.core.api.Assertions.assertThat;

import io.lading.harness.LadingRunner;
import io.lading.internal.job.WorkerPool;
import io.lading.stream.spi.ChangeEvent;
import io.lading.testkit.OnBothServers;
import io.lading.testkit.ServerKind;
import io.lading.testkit.TestDatabase;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;

/** Random events for related tables, through a writer that is dropped again and again, against a model in memory. */
class RelatedStreamModelTest {
    private static final int CHANGES = 900;

    /** A table with the key {@code k}, a value {@code v}, and in {@code up} the key of its parent. */
    private record Link(String table, String parent, String onDelete) {}

    /** No row makes a delete. */
    private record Change(Link link, int key, Values row) {}

    private record Values(Integer up, int value) {}

    private static final List<List<Link>> SCHEMAS = List.of(
            schema("CASCADE", "CASCADE", "SET NULL"),
            schema("CASCADE", "RESTRICT", "SET NULL"),
            schema("RESTRICT", "CASCADE", "CASCADE"),
            schema("RESTRICT", "RESTRICT", "RESTRICT"));

    private static List<Link> schema(String child, String grandchild, String sibling) {
        return List.of(
                new Link("p", null, ""),
                new Link("c", "p", child),
                new Link("b", "c", grandchild),
                new Link("a", "p", sibling));
    }

    /** Tables that take any orphan, and cascade by value. */
    private static final class Model {
        final List<Link> schema;
        final Map<String, TreeMap<Integer, Values>> tables = new HashMap<>();

        Model(List<Link> schema) {
            this.schema = schema;
            schema.forEach(link -> tables.put(link.table(), new TreeMap<>()));
        }

        void apply(Change change) {
            if (change.row() != null) {
                tables.get(change.link().table()).put(change.key(), change.row());
            } else {
                remove(change.link(), change.key(), false, ignored -> {});
            }
        }

        /** @param isSource whether children under RESTRICT go too, as an application would delete them first */
        void remove(Link from, int key, boolean isSource, Consumer<Change> log) {
            for (Link link : schema) {
                TreeMap<Integer, Values> children = tables.get(link.table());
                for (int child :
                        from.table().equals(link.parent()) ? List.copyOf(children.keySet()) : List.<Integer>of()) {
                    Values row = children.get(child);
                    if (Objects.equals(row.up(), key) && link.onDelete().equals("SET NULL")) {
                        children.put(child, new Values(null, row.value()));
                        log.accept(new Change(link, child, children.get(child)));
                    } else if (Objects.equals(row.up(), key)
                            && (isSource || link.onDelete().equals("CASCADE"))) {
                        remove(link, child, isSource, log);
                    }
                }
            }
            tables.get(from.table()).remove(key);
            log.accept(new Change(from, key, null));
        }

        long orphans() {
            return schema.stream()
                    .filter(link -> link.parent() != null)
                    .mapToLong(link -> tables.get(link.table()).values().stream()
                            .filter(row -> row.up() != null
                                    && !tables.get(link.parent()).containsKey(row.up()))
                            .count())
                    .sum();
        }
    }

    /** Keys are used again and children move, so every wrong order of a write and a cascade is visible. */
    @OnBothServers
    void anyEventsEndAsIfEachRanAlone(TestDatabase database) {
        forEachCase(database, (schema, seed) -> {
            Random random = new Random(seed);
            Model model = new Model(schema);
            List<Change> changes = new ArrayList<>();
            int keys = List.of(15, 60, 200).get(seed % 3);
            // A table with no events is reached by cascades all the same.
            for (int index = 0; index < CHANGES; index++) {
                Link link = schema.get(random.nextInt(schema.size()));
                Values row = new Values(
                        link.parent() == null || random.nextInt(9) == 0 ? null : random.nextInt(keys), index);
                if (index < CHANGES / 2 || seed % 2 == 0 || !link.table().equals("c")) {
                    changes.add(new Change(link, random.nextInt(keys), random.nextInt(8) == 0 ? null : row));
                }
            }
            changes.forEach(model::apply);
            compare(database, model, changes, change -> "one", seed);
        });
    }

    /** The source logs each row that a cascade changes, as PostgreSQL does, and never uses a key again. */
    @OnBothServers
    void topicsInAnyOrderEndAsTheirSource(TestDatabase database) {
        forEachCase(database, (schema, seed) -> {
            Random random = new Random(seed);
            Model source = new Model(schema);
            Map<String, Deque<Change>> topics = new TreeMap<>();
            Consumer<Change> log =
                    change -> topics.computeIfAbsent(change.link().table(), first -> new ArrayDeque<>())
                            .add(change);
            for (int index = 0; index < CHANGES; index++) {
                Link link = schema.get(random.nextInt(schema.size()));
                TreeMap<Integer, Values> rows = source.tables.get(link.table());
                Integer known = rows.ceilingKey(random.nextInt(index + 1));
                int kind = random.nextInt(10);
                if (known != null && kind == 0) {
                    source.remove(link, known, true, log);
                    continue;
                }
                Integer up = link.parent() == null
                        ? null
                        : source.tables.get(link.parent()).ceilingKey(random.nextInt(index + 1));
                Change change = known != null && kind < 4
                        ? new Change(link, known, new Values(rows.get(known).up(), index))
                        : new Change(link, index, new Values(up, index));
                source.apply(change);
                log.accept(change);
            }
            List<Deque<Change>> left = new ArrayList<>(topics.values());
            List<Change> shuffled = new ArrayList<>();
            while (!left.isEmpty()) {
                Deque<Change> topic = left.get(random.nextInt(left.size()));
                for (int burst = random.nextInt(seed % 2 == 0 ? 10 : 150); burst > 0 && !topic.isEmpty(); burst--) {
                    shuffled.add(topic.poll());
                }
                left.removeIf(Deque::isEmpty);
            }
            compare(database, source, shuffled, change -> change.link().table(), seed);
        });
    }

    private static void forEachCase(TestDatabase database, BiConsumer<List<Link>, Integer> test) {
        int cases = Integer.getInteger("soak", database.server().kind() == ServerKind.MARIADB ? 12 : 2);
        for (int seed = 0; seed < cases; seed++) {
            test.accept(SCHEMAS.get((seed + seed / 4 + 1) % SCHEMAS.size()), seed);
        }
    }

    private static void compare(
            TestDatabase unused, Model model, List<Change> changes, Function<Change, String> partition, int seed) {
        try (TestDatabase database = unused.server().newDatabase()) {
            String type = seed % 5 == 4 ? "VARCHAR(9)" : "INT";
            for (Link link : model.schema) {
                database.execute("CREATE TABLE " + link.table() + " (k " + type + " PRIMARY KEY, up " + type + ", v INT"
                        + (link.parent() == null
                                ? ""
                                : ", FOREIGN KEY (up) REFERENCES " + link.parent() + " (k) ON DELETE "
                                        + link.onDelete())
                        + ")");
            }
            List<ChangeEvent> events = new ArrayList<>();
            for (Change change : changes) {
                Values row = change.row();
                events.add(ChangeEvent.of(
                        new TestStream.At(partition.apply(change), events.size()),
                        change.link().table(),
                        List.of(),
                        List.of(
                                row == null
                                        ? delete("k", change.key())
                                        : write("k", change.key(), "up", row.up(), "v", row.value()))));
            }
            Random random = new Random(seed);
            TestStream stream = new TestStream(database);
            for (int run = 1; run <= 3; run++) {
                try (StreamWriter writer = stream.open()) {
                    changes.stream().map(partition).distinct().forEach(writer::claim);
                    List<ChangeEvent> some = events.subList(0, events.size() * run / 3);
                    throughOutages(() -> writer.add(some, false));
                    if (run < 3) {
                        WorkerPool.sleep(Duration.ofMillis(random.nextInt(300)));
                    } else {
                        throughOutages(writer::confirmWithForeignKeys);
                        assertThat(writer.waitingOrphans())
                                .as("orphans, seed %d", seed)
                                .isEqualTo(model.orphans());
                    }
                }
            }
            model.tables.forEach((table, rows) -> assertThat(
                            LadingRunner.rows(database, "SELECT * FROM " + table + " ORDER BY k + 0"))
                    .as("table %s, seed %d", table, seed)
                    .isEqualTo(rows.entrySet().stream()
                            .map(row -> row.getKey() + "|" + row.getValue().up() + "|"
                                    + row.getValue().value())
                            .toList()));
        }
    }
}
