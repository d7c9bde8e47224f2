package io.lading.internal.ledger;

import static java.util.stream.Collectors.joining;

import io.lading.harness.LadingRunner;
import io.lading.internal.ledger.StoredLoad.KillPoint;
import io.lading.internal.sandbox.Folders;
import io.lading.testkit.FaultProxy;
import io.lading.testkit.ServerKind;
import io.lading.testkit.TestDatabase;
import io.lading.testkit.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Kills a release in each {@link StoredLoad}, and dumps what it left as SQL. Its arguments are the release's
 * {@code lading} command and the folder to write. A load that has a file there is skipped.
 */
final class StoredLoadRecorder {
    /** Starts each state in a file, before the kill point's name. */
    static final String HEADING = "-- ";

    /** Stands for the folder that holds the input and the rejects. */
    static final String FOLDER = "{folder}";

    private record State(String seal, String dump) {}

    private final String launcher;

    private StoredLoadRecorder(String launcher) {
        this.launcher = launcher;
    }

    public static void main(String[] args) throws IOException {
        for (StoredLoad load : StoredLoad.ALL) {
            Path file = Path.of(args[1], load + ".sql");
            if (!Files.exists(file)) {
                Files.writeString(file, new StoredLoadRecorder(args[0]).recordAll(load));
            }
        }
    }

    private String recordAll(StoredLoad load) throws IOException {
        StringBuilder text = new StringBuilder();
        for (KillPoint point : load.killPoints()) {
            // The first release hashed two comments in either order, by chance.
            boolean hasTwoSeals = load.toString().equals("repeat-new-options") && point == KillPoint.AFTER_RENAME;
            Set<String> seals = new HashSet<>();
            while (seals.size() < (hasTwoSeals ? 2 : 1)) {
                State state = record(load, point);
                if (seals.add(state.seal())) {
                    text.append(HEADING).append(point).append('\n').append(state.dump());
                }
            }
        }
        return text.toString();
    }

    private State record(StoredLoad load, KillPoint point) throws IOException {
        Path folder = Files.createTempDirectory("stored-load");
        try (TestDatabase database = TestServer.shared(ServerKind.MARIADB).newDatabase();
                FaultProxy proxy = new FaultProxy(database)) {
            database.execute(load.setUp());
            LadingRunner lading = new LadingRunner(proxy.reroute(database.url()), folder);
            List<String> command = new ArrayList<>(List.of(launcher, "load", load.writeInput(lading)));
            command.addAll(List.of("--to", lading.url(), "--temp-dir", folder.toString(), "--quiet"));
            command.addAll(List.of(load.options(lading)));
            Process process = new ProcessBuilder(command)
                    .directory(folder.toFile())
                    .inheritIO()
                    .start();
            proxy.at(point.moment, point.nth, point.pattern, () -> {
                process.destroyForcibly().onExit().join();
                proxy.goDown();
            });
            int exit = process.onExit().join().exitValue();
            if (exit != (point == KillPoint.DONE ? 0 : 137)) {
                throw new IllegalStateException(load + " exited " + exit + " at " + point + ": " + proxy.statements());
            }
            storeRejects(folder.resolve("rejects"), database);
            return new State(
                    database.value("SELECT JSON_VALUE(body, '$.seal') FROM _lading_ledger WHERE entry = 'load'"),
                    dump(database).replace(folder.toString(), FOLDER));
        } finally {
            Folders.delete(folder);
        }
    }

    private static void storeRejects(Path rejects, TestDatabase database) throws IOException {
        if (Files.exists(rejects)) {
            database.execute("CREATE TABLE rejects_folder (name TEXT, content TEXT)");
            try (Stream<Path> files = Files.list(rejects)) {
                for (Path file : files.toList()) {
                    database.execute("INSERT INTO rejects_folder VALUES "
                            + tuple(List.of(file.getFileName().toString(), Files.readString(file))));
                }
            }
        }
    }

    /** One statement to a line. */
    private static String dump(TestDatabase database) {
        StringBuilder text = new StringBuilder();
        for (String table : LadingRunner.rows(database, "SHOW TABLES")) {
            String create = database.rows("SHOW CREATE TABLE " + table).get(0).get(1);
            text.append(create.replaceAll("\\s+", " ")).append(";\n");
            List<List<String>> rows = database.rows("SELECT * FROM " + table);
            if (!rows.isEmpty()) {
                text.append(rows.stream()
                        .map(StoredLoadRecorder::tuple)
                        .collect(joining(", ", "INSERT INTO " + table + " VALUES ", ";\n")));
            }
        }
        return text.toString();
    }

    private static String tuple(List<String> values) {
        return values.stream()
                .map(value -> value == null
                        ? "NULL"
                        : "'" + value.replace("\\", "\\\\").replace("'", "''").replace("\n", "\\n") + "'")
                .collect(joining(", ", "(", ")"));
    }
}
