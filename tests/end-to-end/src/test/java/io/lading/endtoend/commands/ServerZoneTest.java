package io.lading.endtoend.commands;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.lading.harness.LadingRunner;
import io.lading.testkit.ServerKind;
import io.lading.testkit.TestDatabase;
import io.lading.testkit.TestServer;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.time.zone.ZoneRules;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Servers that are not in UTC. */
class ServerZoneTest {
    private static final Map<ServerKind, TestServer> SERVERS = new EnumMap<>(ServerKind.class);
    private static final String BERLIN = "Europe/Berlin";

    /** In Berlin, 02:30 on 25 October 2026 comes at this second, and again an hour later. */
    private static final long FIRST_PASS = Instant.parse("2026-10-25T00:30:00Z").getEpochSecond();

    @TempDir
    Path folder;

    static List<ServerKind> kinds() {
        return TestServer.kinds();
    }

    @AfterAll
    static void stop() {
        SERVERS.values().forEach(TestServer::close);
    }

    private static TestDatabase in(ServerKind kind, String zone) {
        TestServer server = SERVERS.computeIfAbsent(kind, ServerZoneTest::startWithBerlin);
        server.execute("SET GLOBAL time_zone = '" + zone + "'");
        return server.newDatabase();
    }

    private static TestServer startWithBerlin(ServerKind kind) {
        ZoneRules rules = ZoneId.of(BERLIN).getRules();
        String changes = Stream.iterate(
                        rules.nextTransition(Instant.EPOCH),
                        change -> change.getDateTimeAfter().getYear() < 2038,
                        change -> rules.nextTransition(change.getInstant()))
                .map(change -> "(1, " + change.toEpochSecond() + ", " + (change.isGap() ? 1 : 0) + ")")
                .collect(joining(", "));
        TestServer server = TestServer.startInSystemZone(kind, "CET-1CEST,M3.5.0,M10.5.0/3");
        server.execute(
                "USE mysql",
                "INSERT INTO time_zone VALUES (1, 'N')",
                "INSERT INTO time_zone_name VALUES ('" + BERLIN + "', 1)",
                "INSERT INTO time_zone_transition_type VALUES (1, 0, 3600, 0, 'CET'), (1, 1, 7200, 1, 'CEST')",
                "INSERT INTO time_zone_transition VALUES " + changes);
        return server;
    }

    /** The rows as a client in the server's zone reads them. */
    private static List<String> read(TestDatabase database, String columns) {
        return LadingRunner.rows(database, "SELECT CONCAT_WS('|', " + columns + ") FROM t ORDER BY id");
    }

    private static String isNow(String column) {
        return "ABS(TIMESTAMPDIFF(MINUTE, " + column + ", NOW())) < 20";
    }

    @ParameterizedTest
    @MethodSource("kinds")
    void timesReadBackAsWrittenAndDefaultsTellTheServersTime(ServerKind kind) {
        TestDatabase database = in(kind, "+09:00");
        LadingRunner lading = LadingRunner.on(database, folder);
        database.execute("CREATE TABLE t (id INT PRIMARY KEY, happened TIMESTAMP(3) NULL, wall DATETIME,"
                + " created_at DATETIME DEFAULT CURRENT_TIMESTAMP, loaded DATETIME, stamp TIMESTAMP NULL)");
        String file = lading.file("t.csv", """
                id,happened,wall
                1,2026-03-01 10:00:00,2026-03-01 10:00:00
                2,2026-03-01T10:00:00.5Z,2026-03-01T10:00:00Z
                3,1 March 2026 10:00,
                4,2026-03-01T10:00:00+09:00,
                5,1970-01-01 09:00:01,
                """);
        lading.load(file, "--set", "loaded=@now", "--set", "stamp=@now", "--verify")
                .exits(0);
        lading.loadText("id,happened\n6,2026-03-01 10:00:00\n", "--time-zone", "UTC")
                .exits(0);
        lading.loadText("id,happened\n7,01.03.2026 10:00Z\n", "--date-format", "dd.MM.yyyy HH:mm'Z'")
                .exits(0);
        assertThat(read(database, "happened, wall"))
                .containsExactly(
                        "2026-03-01 10:00:00.000|2026-03-01 10:00:00",
                        "2026-03-01 19:00:00.500|2026-03-01 10:00:00",
                        "2026-03-01 10:00:00.000",
                        "2026-03-01 10:00:00.000",
                        "1970-01-01 09:00:01.000",
                        "2026-03-01 19:00:00.000",
                        "2026-03-01 19:00:00.000");
        assertThat(read(database, isNow("created_at") + ", " + isNow("loaded") + ", " + isNow("stamp")))
                .containsExactly("1|1|1", "1|1|1", "1|1|1", "1|1|1", "1|1|1", "1", "1");
        assertThat(lading.verify(lading.file("t.csv", "id,happened\n6,2026-03-01 10:00:00\n"), "--mode", "upsert")
                        .exits(1)
                        .out())
                .contains("01:00:00\\\" UTC");
        assertThat(lading.call("sql", "SELECT happened FROM t WHERE id = 1", InputStream.nullInputStream(), List.of())
                        .out())
                .contains("2026-03-01 10:00:00");
    }

    @ParameterizedTest
    @MethodSource("kinds")
    void triggersSeeTheZoneInBothSeasonsAndAGapIsRefused(ServerKind kind) {
        TestDatabase database = in(kind, BERLIN);
        LadingRunner lading = LadingRunner.on(database, folder);
        database.execute(
                "CREATE TABLE t (id INT PRIMARY KEY, at TIMESTAMP NULL, seen DATETIME, fired DATETIME)",
                "CREATE TRIGGER copy BEFORE INSERT ON t FOR EACH ROW SET NEW.seen = NEW.at, NEW.fired = NOW()");
        lading.loadText("id,at\n1,2026-01-15 12:00:00\n2,2026-10-25 02:30:00\n3,2026-07-15T10:00:00Z\n", "--verify")
                .exits(0);
        assertThat(read(database, "at, seen = at, " + isNow("fired")))
                .containsExactly("2026-01-15 12:00:00|1|1", "2026-10-25 02:30:00|1|1", "2026-07-15 12:00:00|1|1");
        String skipped = "id,at\n4,2026-03-29 02:30:00\n";
        assertThat(lading.loadText(skipped).exits(1).out()).contains("is skipped", "--time-zone UTC");
        lading.loadText(skipped, "--time-zone", "UTC").exits(0);
    }

    /** A row every so many seconds, from an hour before the first pass. */
    private static String instants(int rows, int seconds, String value) {
        return IntStream.range(0, rows)
                .mapToObj(row -> row + "," + Instant.ofEpochSecond(FIRST_PASS - 3600 + (long) row * seconds) + ","
                        + value + "\n")
                .collect(joining("", "id,at,v\n", ""));
    }

    private static void assertInstants(TestDatabase database, int rows, int seconds, String value) {
        assertThat(read(database, "UNIX_TIMESTAMP(at) - id * " + seconds + ", v, " + isNow("made")))
                .hasSize(rows)
                .containsOnly((FIRST_PASS - 3600) + "|" + value + "|1");
    }

    @ParameterizedTest
    @MethodSource("kinds")
    void instantsInAnOverlapAreStoredMatchedAndRemovedExactly(ServerKind kind) {
        TestDatabase database = in(kind, BERLIN);
        LadingRunner lading = LadingRunner.on(database, folder);
        database.execute(
                "CREATE TABLE t (id INT, at TIMESTAMP NOT NULL DEFAULT '2000-01-01' PRIMARY KEY, v CHAR(1), made DATETIME DEFAULT CURRENT_TIMESTAMP)",
                "CREATE VIEW w AS SELECT id, at, v FROM t");
        lading.loadText(instants(180, 60, "a"), "--verify").exits(0);
        assertInstants(database, 180, 60, "a");
        lading.verify(folder.resolve("t.csv").toString(), "--table", "w").exits(0);
        String planned = lading.file(
                "planned.csv",
                "id,at\n1,2026-10-25T01:05:00Z\n2,2026-10-25T02:45:00Z\n3,2026-10-25T02:20:00Z\n4,2026-10-25T02:30:00Z\n");
        assertThat(lading.plan(planned, "--table", "t").rejects())
                .extracting(reject -> reject.get("line"))
                .containsExactly(2, 4);
        assertThat(lading.loadText(instants(180, 60, "b"), "--mode", "upsert", "--verify")
                        .exits(0)
                        .number("updated"))
                .isEqualTo(180);
        assertInstants(database, 180, 60, "b");

        // No index finds this key, so rows are located by their primary key.
        lading.loadText("id,v\n60,c\n61,c\n122,c\n", "--mode", "update", "--key", "id")
                .exits(0);
        assertThat(LadingRunner.rows(database, "SELECT id FROM t WHERE v = 'c' ORDER BY id"))
                .containsExactly("60", "61", "122");

        lading.loadText(instants(100, 60, "d"), "--mode", "sync", "--max-removed", "all", "--verify")
                .exits(0);
        assertInstants(database, 100, 60, "d");
        lading.loadText("id,v\n95,e\n", "--mode", "overwrite", "--where", "at=2026-10-25T01:05:00Z")
                .exits(0);
        assertThat(LadingRunner.rows(database, "SELECT id, v FROM t WHERE id IN (35, 95) ORDER BY id"))
                .containsExactly("35|d", "95|e");
    }

    @ParameterizedTest
    @MethodSource("kinds")
    void theSystemZoneKeepsInstantsInAWorkTableAndUnderNewer(ServerKind kind) {
        TestDatabase database = in(kind, "SYSTEM");
        assertThat(database.value("SELECT HOUR(FROM_UNIXTIME(" + FIRST_PASS + "))"))
                .isEqualTo("2");
        LadingRunner lading = LadingRunner.on(database, folder);
        database.execute(
                "CREATE TABLE t (id INT PRIMARY KEY, at TIMESTAMP NULL, v CHAR(1), made DATETIME DEFAULT CURRENT_TIMESTAMP)");
        lading.loadText(instants(10_000, 1, "a"), "--mode", "overwrite").exits(0);
        assertInstants(database, 10_000, 1, "a");
        // By the clock on the wall, the first is older than its row, and the second newer.
        lading.loadText(
                        "id,at,v\n3600,2026-10-25T01:10:00Z,b\n7200,2026-10-25T00:50:00Z,b\n",
                        "--mode",
                        "upsert",
                        "--newer",
                        "at")
                .exits(0);
        assertThat(LadingRunner.rows(database, "SELECT id FROM t WHERE v = 'b'"))
                .containsExactly("3600");
    }

    @ParameterizedTest
    @MethodSource("kinds")
    void streamsFollowTheSameRules(ServerKind kind) {
        TestDatabase database = in(kind, BERLIN);
        LadingRunner lading = LadingRunner.on(database, folder);
        database.execute(
                "CREATE TABLE t (id INT PRIMARY KEY, at TIMESTAMP NULL, made DATETIME DEFAULT CURRENT_TIMESTAMP, loaded DATETIME)");
        lading.streamText(
                        "jsonl",
                        List.of(
                                "{\"id\":1,\"at\":\"2026-10-25 01:30:00\"}",
                                "{\"id\":2,\"at\":\"2026-10-25T00:30:00Z\"}",
                                "{\"id\":3,\"at\":\"2026-10-25T01:30:00Z\"}"),
                        "--table",
                        "t",
                        "--set",
                        "loaded=@now")
                .exits(0);
        lading.stream(
                        "maxwell",
                        lading.file(
                                "maxwell.jsonl",
                                "{\"database\":\"d\",\"table\":\"t\",\"type\":\"insert\",\"data\":{\"id\":4,\"at\":\"2026-10-25 02:30:00\"}}\n"))
                .exits(0);
        assertThat(read(database, "UNIX_TIMESTAMP(at) - " + FIRST_PASS + ", " + isNow("made") + ", " + isNow("loaded")))
                .containsExactly("-3600|1|1", "0|1|1", "3600|1|1", "7200|1");
    }
}
