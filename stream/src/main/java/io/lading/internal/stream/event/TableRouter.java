package io.lading.internal.stream.event;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.dynatrace.hash4j.hashing.Hashing;
import io.lading.LadingException;
import io.lading.Message;
import io.lading.Option;
import io.lading.WrongCallException;
import io.lading.internal.mapping.SqlNames;
import io.lading.internal.options.TableFilter;
import io.lading.internal.server.Sql;
import io.lading.stream.spi.BoundedCache;
import io.lading.stream.spi.ChangeEvent;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds each event's table. One thread uses it. */
final class TableRouter {
    private static final Pattern VARIABLE = Pattern.compile("\\$\\{(topic|source\\.(\\w+))}");
    private static final String SOURCE_TABLE = "${source.table}";
    private static final int MAX_NAMES = 10_000;

    /** The hex digits of a name's hash in {@link #state}. */
    private static final int DIGITS = 8;

    /** Each skipped table adds to the {@link #state}, which is stored with every commit. */
    private static final int MAX_SKIPPED_REMEMBERED = 200;

    private static final String SKIPPED = "\0skipped ";

    private final TableFilter filter;
    private final Map<String, Boolean> followedBySource = new HashMap<>();
    private final String template;
    private final boolean separatesSources;

    /** The template's texts, and between them its variables. */
    private final List<String> parts = new ArrayList<>();

    private final BoundedCache<String, String> checked = BoundedCache.byEquality(MAX_NAMES);
    private final Map<String, String> tableBySource = new HashMap<>();

    /** As hashes, and from earlier runs too. */
    private final Map<String, Set<String>> sourcesByTable = new HashMap<>();

    private String state = "";
    private String lastTable = "";
    private SourceTable lastSource = SourceTable.UNKNOWN;

    /** Which source tables are routed to a table, compared with a given source table. */
    enum SourceMatch {
        UNKNOWN,
        THIS,
        ANOTHER,
        SEVERAL;

        boolean mayBeOnlyThis() {
            return this == UNKNOWN || this == THIS;
        }
    }

    TableRouter(@Nullable String given, TableFilter filter) {
        this.filter = filter;
        separatesSources = given == null;
        template = given == null ? SOURCE_TABLE : given;
        Matcher variable = VARIABLE.matcher(template);
        int end = 0;
        for (; variable.find(); end = variable.end()) {
            parts.add(template.substring(end, variable.start()));
            parts.add(variable.group(2) == null ? "" : variable.group(2));
        }
        parts.add(template.substring(end));
        if (variable.replaceAll("").contains("${")) {
            throw new WrongCallException("A table's name can hold ${topic}, or ${source.NAME} as in ${source.table}"
                    + " and ${source.db}, but \"" + template + "\" has something else.");
        }
        if (parts.size() == 1) {
            SqlNames.table(template, List.of());
        }
    }

    /** Null if the message does not say all that the name needs. */
    @Nullable
    String table(SourceTable source, String topic) throws BadMessageException {
        if (parts.size() == 1) {
            return template;
        }
        StringBuilder name = new StringBuilder(parts.get(0));
        for (int index = 1; index < parts.size(); index += 2) {
            String member = parts.get(index);
            MessageValue value = member.isEmpty() ? MessageValue.of(topic.replace('.', '_')) : source.get(member);
            if (value.isNull() || value.isText("")) {
                return null;
            }
            name.append(value.text()).append(parts.get(index + 1));
        }
        return checked(name.toString());
    }

    boolean followsAll() {
        return filter.takesAll();
    }

    /** Whether the stream takes a source table. Where a message names none, the table that it is routed to counts. */
    boolean follows(SourceTable source, String topic) throws BadMessageException {
        if (followsAll()) {
            return true;
        }
        if (source.table() == null) {
            String routed = table(source, topic);
            return routed == null || follows(routed);
        }
        return followsNamed(source);
    }

    boolean follows(String table) {
        return followsAll() || followsNamed(new SourceTable(null, null, table, SourceTable.UNKNOWN.members()));
    }

    private boolean followsNamed(SourceTable source) {
        if (followedBySource.size() == MAX_NAMES) {
            followedBySource.clear();
        }
        return followedBySource.computeIfAbsent(source.fullName(), name -> {
            boolean takes = filter.takes(source.database(), source.schema(), String.valueOf(source.table()));
            if (!takes && sourcesByTable.size() < MAX_SKIPPED_REMEMBERED) {
                remember(hash(SKIPPED + name), hash(name));
            }
            return takes;
        });
    }

    /** Whether this run or an earlier one has skipped events of a source table. */
    private boolean hasSkipped(SourceTable source) {
        return sourcesByTable.containsKey(hash(SKIPPED + source.fullName()));
    }

    /** Returns the name if a table can have it. */
    String checked(String name) throws BadMessageException {
        return checked.get(name, TableRouter::checkName);
    }

    BadMessageException unrouted() {
        return new BadMessageException(
                "The event does not say what " + template + " stands for.", "Name the table with ", Option.TABLE, ".");
    }

    private static String checkName(String name) throws BadMessageException {
        try {
            SqlNames.table(name, List.of());
        } catch (LadingException e) {
            Message reason = Message.of("The event's table would be \"" + name + "\". ", e.message());
            Message remedy = Message.of("Rename it with ", Option.TABLE, ".");
            throw new BadMessageException(new ChangeEvent.Fault(null, null, reason, remedy));
        }
        return name;
    }

    /** Unless the user chose the name, a table takes the events of only the first source table that is routed to it.
     *
     * @param note takes a warning about a source table that is met for the first time
     */
    void recordSource(String table, SourceTable source, Consumer<String> note) throws BadMessageException {
        if (table.equals(lastTable) && source.isSameTable(lastSource)) {
            return;
        }
        String sourceName = source.fullName();
        if (!table.equals(tableBySource.get(sourceName))) {
            assign(table, source);
            if (hasSkipped(source)) {
                note.accept("An earlier run skipped events of " + sourceName + ", so table " + table
                        + " may lack them. Have the source send that table again.");
            }
            if (tableBySource.size() < MAX_NAMES) {
                tableBySource.put(sourceName, table);
            }
        }
        lastTable = table;
        lastSource = source.withoutMembers();
    }

    private void assign(String table, SourceTable source) throws BadMessageException {
        if (separatesSources && sourceMatch(table, source) == SourceMatch.ANOTHER) {
            throw new BadMessageException(
                    "The event is of " + source.fullName() + ", but table " + table
                            + " follows another source table of that name.",
                    "Separate them with ",
                    Option.TABLE.with("${source.db}_${source.table}"),
                    " (or ${source.schema}), or merge them with ",
                    Option.TABLE.with(SOURCE_TABLE),
                    ".");
        }
        if (source.table() != null && (parts.size() == 1 || template.equals(SOURCE_TABLE))) {
            remember(hash(Sql.foldName(table)), hash(source.fullName()));
        }
    }

    /** Two sources are enough to know that a table merges several. */
    private void remember(String tableHash, String sourceHash) {
        Set<String> sources = sourcesByTable.computeIfAbsent(tableHash, first -> new HashSet<>());
        if (sources.size() < 2 && sources.add(sourceHash)) {
            state += tableHash + sourceHash;
        }
    }

    SourceMatch sourceMatch(String table, SourceTable source) {
        Set<String> sources = sourcesByTable.get(hash(Sql.foldName(table)));
        if (sources == null) {
            return SourceMatch.UNKNOWN;
        }
        return sources.size() > 1
                ? SourceMatch.SEVERAL
                : sources.contains(hash(source.fullName())) ? SourceMatch.THIS : SourceMatch.ANOTHER;
    }

    /** Where a source table's rows went or would go, for a message that may have another topic than they have. */
    @Nullable
    String likelyTable(SourceTable source, String topic) {
        try {
            String known = tableBySource.get(source.fullName());
            return known != null ? known : follows(source, topic) ? table(source, topic) : null;
        } catch (BadMessageException e) {
            // No table can have that name.
            return null;
        }
    }

    boolean separatesSources() {
        return separatesSources;
    }

    boolean isNamedAfter(String table, SourceTable source) {
        return template.contains(SOURCE_TABLE) || table.equalsIgnoreCase(source.table());
    }

    /** The tables that this reader has routed rows of a source database to. */
    List<String> tablesRoutedFrom(String database) {
        return tableBySource.entrySet().stream()
                .filter(route -> route.getKey().startsWith(database + "."))
                .map(Map.Entry::getValue)
                .distinct()
                .toList();
    }

    /** Tells whether an earlier run may have filled a table from a source database, by what is known now. */
    Predicate<String> mayBeRoutedFrom(String database) {
        Set<String> routed = Set.copyOf(tableBySource.values());
        Map<String, Set<String>> owners = separatesSources ? Map.copyOf(sourcesByTable) : Map.of();
        return table -> {
            Set<String> sources = owners.get(hash(Sql.foldName(table)));
            return !routed.contains(table) && (sources == null || sources.contains(hash(database + "." + table)));
        };
    }

    /** Which source table each table follows, as hashes. It is stored with the offset, so its form never changes. */
    String state() {
        return state;
    }

    void restore(String stored) {
        for (int at = 0; at + 2 * DIGITS <= stored.length(); at += 2 * DIGITS) {
            remember(stored.substring(at, at + DIGITS), stored.substring(at + DIGITS, at + 2 * DIGITS));
        }
    }

    private static String hash(String name) {
        return HexFormat.of().toHexDigits(Hashing.xxh3_64().hashBytesToInt(name.getBytes(UTF_8)));
    }
}
