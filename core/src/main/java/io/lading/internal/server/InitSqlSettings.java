package io.lading.internal.server;

import io.lading.Message;
import io.lading.Option;
import io.lading.RefusedException;
import java.math.BigDecimal;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The session variables that the user's own statements set, with their values. Lading sets a session up after those
 * statements. What that undoes is found by comparing, so no list of variables has to be kept in step with it.
 */
record InitSqlSettings(Map<String, String> values) {
    private static final Pattern ASSIGNMENT =
            Pattern.compile("(?i)(?:@@(?:session\\.|local\\.)?|(?<![@.\\w`])(?<!global\\s))`?(\\w+)`?\\s*:?=");
    private static final List<String> CHARACTER_SETS =
            List.of("character_set_client", "character_set_connection", "character_set_results");

    /** Lading needs these to be large enough, so the greater value serves both. */
    private static final Set<String> LIMITS = Set.of(
            "wait_timeout",
            "net_read_timeout",
            "net_write_timeout",
            "max_statement_time",
            "max_execution_time",
            "max_sort_length");

    /** Lading's own strict mode covers these, or they concern only statements that it does not send. */
    private static final Set<String> COVERED_MODES =
            Set.of("STRICT_TRANS_TABLES", "TRADITIONAL", "ONLY_FULL_GROUP_BY", "NO_AUTO_CREATE_USER");

    private static final Map<String, Message> ADVICE = Map.of(
            "foreign_key_checks",
            Message.of(
                    "Load the parent table first; ",
                    Option.TABLE_PER_FILE,
                    " finds that order, and ",
                    Option.MAX_REJECTS,
                    " sets orphans aside."),
            "unique_checks",
            Message.of("For rows that repeat a key, choose ", Option.MODE.with("ignore"), ", upsert or replace."),
            "time_zone",
            Message.of("Name the zone of the input's times with ", Option.TIME_ZONE, "."),
            "autocommit",
            Message.of("For one transaction, use ", Option.ATOMIC, "."),
            "sql_mode",
            Message.of(
                    "Values are checked strictly, and zero dates as the server's global sql_mode says; ",
                    Option.ROUND,
                    " and ",
                    Option.MAX_REJECTS,
                    " relax that."));

    /** Reads them from a session on which nothing but {@code statements} has run. */
    static InitSqlSettings read(Session session, List<String> statements) {
        if (statements.isEmpty()) {
            return new InitSqlSettings(Map.of());
        }
        // These two would cut the list of variables short.
        List<@Nullable String> limits = session.rows(
                        "SELECT @@sql_select_limit, IF(@@sql_big_selects, 'ON', 'OFF') LIMIT 1")
                .get(0);
        session.execute("SET SESSION sql_select_limit = " + Session.EVERY_ROW + ", sql_big_selects = 1");
        Map<String, String> values = variables(session, "SESSION");
        values.put("sql_select_limit", String.valueOf(limits.get(0)));
        values.put("sql_big_selects", String.valueOf(limits.get(1)));
        for (String name : CHARACTER_SETS) {
            // An empty character_set_results leaves results as they are.
            if (!values.getOrDefault(name, "").matches("(utf8.*)?")) {
                throw refusal(
                        name,
                        "would garble text",
                        Message.of("Name the input's character set with ", Option.ENCODING, "."));
            }
        }
        String text = String.join(";", statements).toLowerCase(Locale.ROOT);
        Set<String> set = namedIn(text);
        if (Pattern.compile("\\b(call|execute)\\b").matcher(text).find()) {
            // What a procedure sets is not in the text. The driver adds to sql_mode by itself.
            Map<String, String> global = variables(session, "GLOBAL");
            global.entrySet().removeIf(variable -> variable.getValue().equals(values.get(variable.getKey())));
            global.remove("sql_mode");
            set.addAll(global.keySet());
        }
        values.keySet().retainAll(set);
        return new InitSqlSettings(values);
    }

    private static Set<String> namedIn(String text) {
        Set<String> names = new HashSet<>();
        for (Matcher assignment = ASSIGNMENT.matcher(text); assignment.find(); ) {
            names.add(assignment.group(1));
        }
        if (text.matches("(?s).*isolation\\s+level.*")) {
            names.addAll(List.of("tx_isolation", "transaction_isolation"));
        }
        if (names.contains("max_join_size")) {
            names.add("sql_big_selects");
        }
        return names;
    }

    /** Once the session is set up, restores the limits that the user raised, and refuses all else that is undone. */
    void enforce(Session session) {
        if (values.isEmpty()) {
            return;
        }
        Map<String, String> now = variables(session, "SESSION");
        values.forEach((name, wanted) -> {
            String actual = now.getOrDefault(name, wanted);
            if (LIMITS.contains(name)) {
                if (new BigDecimal(wanted).compareTo(new BigDecimal(actual)) > 0) {
                    session.execute("SET SESSION " + name + " = " + wanted);
                }
            } else if (!isKept(session, name, wanted, actual)) {
                throw refusal(name, "Lading would undo", ADVICE.getOrDefault(name, Message.EMPTY));
            }
        });
    }

    private static boolean isKept(Session session, String name, String wanted, String actual) {
        return switch (name) {
            case "sql_mode" -> keepsModes(wanted, actual, session.facts().sqlMode());
            case "time_zone" ->
                wanted.equals(actual)
                        || (wanted.matches("(?i)\\+00:00|UTC") && session.zone().isUtc());
            default -> wanted.equals(actual);
        };
    }

    /** The codecs, and not the session, keep the global modes on zero dates. */
    private static boolean keepsModes(String wanted, String actual, String global) {
        List<String> modes = List.of(wanted.split(",", -1));
        List<String> kept = Stream.concat(
                        Stream.of(actual.split(",", -1)),
                        Stream.of(global.split(",", -1)).filter(mode -> mode.startsWith("NO_ZERO_")))
                .toList();
        return wanted.contains("STRICT_")
                && modes.stream().allMatch(mode -> kept.contains(mode) || COVERED_MODES.contains(mode))
                && kept.stream().allMatch(mode -> modes.contains(mode) || !mode.startsWith("NO_ZERO_"));
    }

    private static RefusedException refusal(String variable, String effect, Message advice) {
        return new RefusedException(Message.of(
                Option.INIT_SQL,
                ", or the driver option initSql or sessionVariables, sets ",
                variable,
                ", which ",
                effect,
                ". Remove that setting.",
                advice.isEmpty() ? "" : " ",
                advice));
    }

    private static Map<String, String> variables(Session session, String scope) {
        Map<String, String> variables = new TreeMap<>();
        for (List<@Nullable String> row : session.rows("SHOW " + scope + " VARIABLES")) {
            variables.put(String.valueOf(row.get(0)), Objects.toString(row.get(1), ""));
        }
        return variables;
    }
}
