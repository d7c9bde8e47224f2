package io.lading.internal.server;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds a zone's rules by asking the server to convert times. Its name would not do: SYSTEM has only an abbreviation,
 * such as CST, and the server's zone tables may be older or newer than Java's.
 */
final class ZoneProbe {
    /** Each query cuts the spans that hold a change of offset into this many. */
    private static final int PARTS = 25;

    /** Its parts last four and a half days, and no zone has changed its clocks twice within six. */
    private static final long FIRST_SPAN_SECONDS = (long) PARTS * PARTS * PARTS * PARTS * PARTS;

    private final Queries server;
    private final String name;
    private final long lastSecond;

    private ZoneProbe(Queries server, String name, long lastSecond) {
        this.server = server;
        this.name = name;
        this.lastSecond = lastSecond;
    }

    static ServerZone read(Queries server) {
        List<@Nullable String> row = server.rows("SELECT @@SESSION.time_zone, @@system_time_zone, VERSION()")
                .get(0);
        String name = requireNonNull(row.get(0));
        if (name.matches("[+-]\\d\\d:\\d\\d")) {
            return new ServerZone(name, ZoneOffset.of(name).getRules(), true);
        }
        if ("UTC".equals(name.equals("SYSTEM") ? row.get(1) : name)) {
            return ServerZone.UTC;
        }
        return new ZoneProbe(
                        server,
                        name,
                        ServerVersion.parse(requireNonNull(row.get(2))).lastTimestamp())
                .probe();
    }

    private ServerZone probe() {
        List<ZoneOffsetTransition> changes = transitions();
        ZoneOffset first = changes.isEmpty()
                ? offset(server.rows("SELECT " + offsetAt("1")).get(0).get(0))
                : changes.get(0).getOffsetBefore();
        return new ServerZone(name, ZoneRules.of(first, first, List.of(), changes, List.of()), takesEarlier(changes));
    }

    private List<ZoneOffsetTransition> transitions() {
        List<Long> starts = LongStream.iterate(0, start -> start < lastSecond, start -> start + FIRST_SPAN_SECONDS)
                .boxed()
                .toList();
        List<List<@Nullable String>> changes = List.of();
        for (long step = FIRST_SPAN_SECONDS / PARTS; step > 0 && !starts.isEmpty(); step /= PARTS) {
            changes = changesWithin(starts, step);
            starts = changes.stream()
                    .map(row -> Long.valueOf(requireNonNull(row.get(0))))
                    .toList();
        }
        return changes.stream().map(ZoneProbe::transition).toList();
    }

    /** The start of each part in which the offset changes, with the offsets at its two ends. */
    private List<List<@Nullable String>> changesWithin(List<Long> starts, long step) {
        String start = "spans.n + parts.n * " + step;
        String before = offsetAt(start);
        String after = offsetAt(start + " + " + step);
        return server.rows("SELECT " + start + ", " + before + ", " + after + " FROM " + table(starts) + " AS spans, "
                + table(LongStream.range(0, PARTS).boxed().toList()) + " AS parts WHERE " + before + " <> " + after
                + " ORDER BY 1");
    }

    private static ZoneOffsetTransition transition(List<@Nullable String> change) {
        ZoneOffset before = offset(change.get(1));
        long second = Long.parseLong(requireNonNull(change.get(0))) + 1;
        return ZoneOffsetTransition.of(LocalDateTime.ofEpochSecond(second, 0, before), before, offset(change.get(2)));
    }

    /** Tries the first and last second of each overlap's earlier pass. */
    private boolean takesEarlier(List<ZoneOffsetTransition> changes) {
        List<Long> seconds = changes.stream()
                .filter(ZoneOffsetTransition::isOverlap)
                .flatMap(change -> Stream.of(
                        change.toEpochSecond() + change.getDuration().toSeconds(), change.toEpochSecond() - 1))
                .toList();
        return seconds.isEmpty()
                || server.rows("SELECT n FROM " + table(seconds) + " AS seconds WHERE CONVERT_TZ(" + local("n") + ", "
                                + Sql.literal(name) + ", '+00:00') <> " + utc("n") + " LIMIT 1")
                        .isEmpty();
    }

    private String offsetAt(String second) {
        return "TIMESTAMPDIFF(SECOND, " + utc(second) + ", " + local(second) + ")";
    }

    private String local(String second) {
        return "CONVERT_TZ(" + utc(second) + ", '+00:00', " + Sql.literal(name) + ")";
    }

    /** Outside the range of TIMESTAMP, the server leaves a time unconverted. */
    private String utc(String second) {
        return "(TIMESTAMP'1970-01-01 00:00:00' + INTERVAL GREATEST(1, LEAST(" + second + ", " + lastSecond
                + ")) SECOND)";
    }

    private static String table(List<Long> numbers) {
        return numbers.stream().map(number -> "SELECT " + number + " AS n").collect(joining(" UNION ALL ", "(", ")"));
    }

    private static ZoneOffset offset(@Nullable String seconds) {
        return ZoneOffset.ofTotalSeconds(Integer.parseInt(requireNonNull(seconds)));
    }
}
