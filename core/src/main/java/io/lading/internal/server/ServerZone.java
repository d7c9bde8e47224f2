package io.lading.internal.server;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import org.jspecify.annotations.Nullable;

/**
 * The time zone in which a session reads and writes TIMESTAMP values, and in which defaults and triggers tell the time.
 *
 * @param name as {@code time_zone} spells it
 * @param rules as the server applies them, over the range of TIMESTAMP
 * @param takesEarlier whether the server reads each local time that comes twice as the earlier instant
 */
public record ServerZone(String name, ZoneRules rules, boolean takesEarlier) {
    public static final ServerZone UTC = new ServerZone("+00:00", ZoneOffset.UTC.getRules(), true);

    /** Longer than the interval that any zone's clocks have repeated since 1970. */
    private static final String PAST_ANY_OVERLAP = "INTERVAL 4 HOUR";

    public boolean isUtc() {
        return rules.isFixedOffset() && rules.getOffset(Instant.EPOCH).equals(ZoneOffset.UTC);
    }

    /** Whether the instant's local time is also that of another instant, as the clocks go back. */
    public boolean isInOverlap(Instant instant) {
        return rules.getTransition(localTime(instant)) != null;
    }

    public boolean isInOverlap(String utcText) {
        return !rules.isFixedOffset() && !isZero(utcText) && isInOverlap(parse(utcText));
    }

    /** Whether the server turns the instant's local time back into this instant. */
    public boolean readsBack(Instant instant) {
        ZoneOffsetTransition overlap = rules.getTransition(localTime(instant));
        return overlap == null || (takesEarlier && instant.isBefore(overlap.getInstant()));
    }

    private LocalDateTime localTime(Instant instant) {
        return LocalDateTime.ofEpochSecond(instant.getEpochSecond(), instant.getNano(), rules.getOffset(instant));
    }

    /** The SQL for a TIMESTAMP that is spelled in UTC, as the session's local time. */
    public String literal(String utcText) {
        return isUtc() || isZero(utcText) ? Sql.literal(utcText) : toLocal(Sql.literal(utcText));
    }

    /** The condition that a column holds this TIMESTAMP, if comparing local times would also match another; else null. */
    public @Nullable String conditionInOverlap(String columnSql, String utcText) {
        if (!isInOverlap(utcText)) {
            return null;
        }
        // The range lets the server use an index.
        String utc = "TIMESTAMP" + Sql.literal(utcText);
        return columnSql + " BETWEEN " + toLocal(utc + " - " + PAST_ANY_OVERLAP) + " AND "
                + toLocal(utc + " + " + PAST_ANY_OVERLAP) + " AND UNIX_TIMESTAMP(" + columnSql + ") = "
                + parse(utcText).getEpochSecond() + utcText.replaceFirst("^[^.]*", "");
    }

    /** The SQL that reads a TIMESTAMP column in UTC. UNIX_TIMESTAMP takes the stored instant, not its local time. */
    public String inUtc(String columnSql) {
        String seconds = "UNIX_TIMESTAMP(" + columnSql + ")";
        return isUtc()
                ? columnSql
                : "IF(" + columnSql + " > 0, CAST(TIMESTAMP'1970-01-01 00:00:00' + INTERVAL " + seconds
                        + " SECOND AS CHAR), CAST(" + columnSql + " AS CHAR))";
    }

    private static String toLocal(String utcSql) {
        return "CONVERT_TZ(" + utcSql + ", '+00:00', @@SESSION.time_zone)";
    }

    private static Instant parse(String utcText) {
        return Instant.parse(utcText.replace(' ', 'T') + 'Z');
    }

    private static boolean isZero(String text) {
        return text.startsWith("0000");
    }
}
