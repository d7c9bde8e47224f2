package io.lading.internal.change;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.dynatrace.hash4j.hashing.Hashing;
import io.lading.LadingException;
import io.lading.WrongCallException;
import io.lading.internal.schema.Names;
import io.lading.internal.server.Sql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds each event's table. One thread uses it. */
final class Routes {
    private static final Pattern VARIABLE = Pattern.compile("\\$\\{(topic|source\\.(\\w+))}");
    private static final int MOST_NAMES = 10_000;

    /** The hex digits of a name's hash in {@link #memory}. */
    private static final int DIGITS = 8;

    private final String template;
    private final boolean guarded;

    /** The template's texts, and between them its variables. */
    private final List<String> parts = new ArrayList<>();

    private final Memo<String, String> checked = Memo.byEquality(MOST_NAMES);
    private final Memo<String, String> admitted = Memo.byEquality(MOST_NAMES);
    private final Map<String, String> owners = new HashMap<>();
    private String memory = "";

    Routes(@Nullable String given) {
        guarded = given == null;
        template = given == null ? "${source.table}" : given;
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
            Names.table(template, List.of());
        }
    }

    /** Null if the message does not say all that the name needs. */
    @Nullable
    String table(Source source, String topic) throws Unreadable {
        if (parts.size() == 1) {
            return template;
        }
        StringBuilder name = new StringBuilder(parts.get(0));
        for (int index = 1; index < parts.size(); index += 2) {
            String member = parts.get(index);
            Datum value = member.isEmpty() ? Datum.of(topic.replace('.', '_')) : source.get(member);
            if (value.isNull() || value.spells("")) {
                return null;
            }
            name.append(value.text()).append(parts.get(index + 1));
        }
        return checked.get(name.toString(), Routes::check);
    }

    Unreadable unrouted() {
        return new Unreadable(
                "The event does not say what " + template + " stands for.", "Name the table with --table.");
    }

    private static String check(String name) throws Unreadable {
        try {
            Names.table(name, List.of());
        } catch (LadingException e) {
            throw new Unreadable(
                    "The event's table would be \"" + name + "\". " + e.getMessage(), "Rename it with --table.");
        }
        return name;
    }

    /** Unless the user chose the name, a table takes the events of only the first source table that is routed to it. */
    void admit(String table, Source source) throws Unreadable {
        if (guarded) {
            admitted.get(source.fullName(), origin -> assign(table, origin));
        }
    }

    private String assign(String table, String origin) throws Unreadable {
        String slot = hash(Sql.foldName(table));
        String owner = owners.putIfAbsent(slot, hash(origin));
        if (owner == null) {
            memory += slot + hash(origin);
        } else if (!owner.equals(hash(origin))) {
            throw new Unreadable(
                    "The event is of " + origin + ", but table " + table
                            + " follows another source table of that name.",
                    "Keep them apart with --table '${source.db}_${source.table}' (or ${source.schema}), or merge them"
                            + " with --table '${source.table}'.");
        }
        return table;
    }

    /** Which source table each table follows, as hashes. */
    String memory() {
        return memory;
    }

    void recall(String stored) {
        for (int at = 0; at + 2 * DIGITS <= stored.length(); at += 2 * DIGITS) {
            String slot = stored.substring(at, at + DIGITS);
            String owner = stored.substring(at + DIGITS, at + 2 * DIGITS);
            if (owners.putIfAbsent(slot, owner) == null) {
                memory += slot + owner;
            }
        }
    }

    private static String hash(String name) {
        return HexFormat.of().toHexDigits(Hashing.xxh3_64().hashBytesToInt(name.getBytes(UTF_8)));
    }
}
